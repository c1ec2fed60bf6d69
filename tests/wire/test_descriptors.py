"""The names, numbers and types in wire/proto/ are those of the descriptors inside Apache's jars."""

import re
import struct
import zipfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet

from support.commands import run
from support.paths import APACHE, ROOT

# The sizes of a class file's other constants, by tag. Longs and doubles take two slots.
CONSTANT_BYTES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 18: 4}


def strings_of(class_file):
    """The text constants, with each Java character as one byte, which is how protoc embeds a descriptor."""
    (slots,), offset, slot = struct.unpack_from(">H", class_file, 8), 10, 1
    while slot < slots:
        tag = class_file[offset]
        size = 2 + struct.unpack_from(">H", class_file, offset + 1)[0] if tag == 1 else CONSTANT_BYTES[tag]
        if tag == 1:
            yield class_file[offset + 3 : offset + 1 + size].replace(b"\xc0\x80", b"\0").decode().encode("latin-1")
        offset += 1 + size
        slot += 2 if tag in (5, 6) else 1


def descriptors_in(jar):
    with zipfile.ZipFile(jar) as archive:
        for name in archive.namelist():
            strings = strings_of(archive.read(name)) if name.endswith("Protos.class") else iter(())
            for text in strings:
                if re.match(rb"\n.\w+\.proto\x12", text, re.DOTALL):
                    while b"Protos" not in text[-60:]:  # A long one is split, and ends with its class's name.
                        text += next(strings)
                    yield FileDescriptorProto.FromString(text)


def facts_of(files):
    """For each message and enumeration, what a peer relies on about each of its members."""
    facts = {}

    def add(scope, messages, enums):
        for enum in enums:
            facts[scope + enum.name] = {value.name: value.number for value in enum.value}
        for message in messages:
            facts[scope + message.name] = {field.name: field_facts(field) for field in message.field}
            add(f"{scope}{message.name}.", message.nested_type, message.enum_type)

    for file in files:
        add("", file.message_type, file.enum_type)
    return facts


def field_facts(field):
    default = "" if field.default_value in ("0", "false") else field.default_value
    return field.label, field.number, field.type, field.type_name.rpartition(".")[2], default, field.options.packed


def test_every_message_agrees_with_apaches(tmp_path):
    protos = [file for file in (ROOT / "wire/proto").glob("*.proto") if file.name != "cluster.proto"]
    run("protoc", "-I", ROOT, f"--descriptor_set_out={tmp_path / 'ours'}", *protos)
    ours = facts_of(FileDescriptorSet.FromString((tmp_path / "ours").read_bytes()).file)
    folders = [Path(entry).parent for entry in run(APACHE, "classpath", timeout=900).out.strip().split(":")]
    jars = [jar for folder in folders for jar in folder.glob("*.jar")]
    wanted = [jar for jar in jars if re.fullmatch(r"hadoop-(common|hdfs-client)-[\d.]+jar", jar.name)]
    theirs = facts_of(file for jar in wanted for file in descriptors_in(jar))

    assert len(ours) > 150
    for name, members in ours.items():
        # An optional field may be left out. A required one, or a value of an enumeration, may not.
        # Sengi's own fields have numbers far from Apache's.
        needed = {
            member: fact
            for member, fact in theirs[name].items()
            if member in members or isinstance(fact, int) or fact[0] == FieldDescriptorProto.LABEL_REQUIRED
        }
        own = {member: fact for member, fact in members.items() if member.startswith("sengi") and fact[1] >= 1000}
        assert members == needed | own, name
