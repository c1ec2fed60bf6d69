"""Parquet and plain files through pyarrow's HadoopFileSystem. The argument is the cluster's URI."""

import shutil
import sys

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from pyarrow import fs

assert shutil.which("java") is None
uri = sys.argv[1]
hdfs = fs.HadoopFileSystem("default")
rows = range(300_000)
table = pa.table({"n": rows, "group": pa.array([n % 3 for n in rows], pa.int32()), "text": [f"é{n}" for n in rows]})

pq.write_table(table, f"{uri}/data/one.parquet", row_group_size=50_000)
assert pq.read_table("/data/one.parquet", filesystem=hdfs) == table
assert pq.read_table(f"{uri}/data/one.parquet", columns=["n"], filters=[("n", ">", 299_997)])["n"].to_pylist() == [
    299_998,
    299_999,
]
ds.write_dataset(
    table, "/data/parts", filesystem=hdfs, format="parquet", partitioning=["group"], partitioning_flavor="hive"
)
parts = ds.dataset("/data/parts", filesystem=hdfs, partitioning="hive").to_table()
assert parts.sort_by("n").select(table.column_names) == table

name = "/data/a b+%41.txt"
with hdfs.open_output_stream(name) as stream:
    stream.write(b"one")
with hdfs.open_append_stream(name) as stream:
    stream.write(b" two")
hdfs.copy_file(name, "/data/copy")
hdfs.move("/data/copy", name)
with hdfs.open_input_file(name) as file:
    assert (file.size(), file.read_at(3, 4), file.read()) == (7, b"two", b"one two")
assert [(info.path, info.type) for info in hdfs.get_file_info(fs.FileSelector("/data"))] == [
    (name, fs.FileType.File),
    ("/data/one.parquet", fs.FileType.File),
    ("/data/parts", fs.FileType.Directory),
]
hdfs.delete_dir_contents("/data/parts")
assert hdfs.get_file_info(fs.FileSelector("/data/parts")) == []
assert hdfs.get_file_info("/absent").type == fs.FileType.NotFound
with pytest.raises(FileNotFoundError):
    hdfs.open_input_stream("/absent")
with pytest.raises(PermissionError):
    fs.HadoopFileSystem("default", user="stranger").create_dir("/denied")
print("passed")
