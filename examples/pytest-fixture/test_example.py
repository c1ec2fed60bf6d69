import os
import subprocess
import urllib.request


def test_webhdfs_reads_what_the_shell_wrote(hdfs):
    subprocess.run(["hadoop", "fs", "-put", "-", "/greeting"], input=b"hello", env=os.environ | hdfs, check=True)

    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(f"{hdfs['SENGI_WEB_URL']}/webhdfs/v1/greeting?op=OPEN") as reply:
        assert reply.read() == b"hello"
