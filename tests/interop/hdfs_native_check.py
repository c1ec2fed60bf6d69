"""Uses hdfs-native on the URI in the argument.

It is a process of its own because that client can block for ever when a failed writer is dropped.
"""

import os
import random
import sys

import pytest
from hdfs_native import AclEntry, Client, WriteOptions

BLOCK = 1 << 20
DATA = random.Random(1).randbytes(3 * BLOCK + 1234)

uri = sys.argv[1]
client = Client(uri)
client.mkdirs("/rust/many", create_parent=True)
with client.create("/rust/file", WriteOptions(block_size=BLOCK, replication=3)) as writer:
    writer.write(DATA[: 2 * BLOCK + 500])
with client.append("/rust/file") as writer:
    writer.write(DATA[2 * BLOCK + 500 :])
with client.read("/rust/file") as reader:
    assert reader.read() == DATA
    assert reader.read_range(BLOCK - 300, 1000) == DATA[BLOCK - 300 : BLOCK + 700]

for number in range(1100):
    client.mkdirs(f"/rust/many/{number}")
assert len(list(client.list_status("/rust/many"))) == 1100
assert client.get_content_summary("/rust").length == len(DATA)

client.rename("/rust/file", "/rust/moved")
client.set_permission("/rust/moved", 0o600)
client.set_owner("/rust/moved", "daemon", "bin")
client.set_times("/rust/moved", 2000, 1000)
status = client.get_file_info("/rust/moved")
assert (status.permission, status.owner, status.group, status.modification_time) == (0o600, "daemon", "bin", 2000)
client.modify_acl_entries("/rust/moved", [AclEntry("user", "access", "r--", "bin")])
assert "bin" in [entry.name for entry in client.get_acl_status("/rust/moved").entries]

with pytest.raises(FileNotFoundError):
    client.get_file_info("/rust/file")
with pytest.raises(FileExistsError):
    client.create("/rust/moved")
with pytest.raises(Exception, match="PathIsNotEmptyDirectoryException"):
    client.delete("/rust")
os.environ["HADOOP_USER_NAME"] = "nobody"
with pytest.raises(Exception, match="AccessControlException"):
    Client(uri).read("/rust/moved")
assert client.delete("/rust", recursive=True)
assert list(client.list_status("/")) == []
print("passed")
