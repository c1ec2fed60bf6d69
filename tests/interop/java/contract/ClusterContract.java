import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.contract.AbstractFSContract;

/** All that HDFS promises, asked of the cluster that fs.defaultFS names. Apache's own contract starts its own. */
class ClusterContract extends AbstractFSContract {
  private static final String[] PROMISES = {
    "test.root-tests-enabled", "is-case-sensitive", "rejects-seek-past-eof", "rename-returns-false-if-dest-exists",
    "rename-returns-false-if-source-missing", "supports-append", "supports-atomic-directory-delete",
    "supports-atomic-rename", "supports-block-locality", "supports-concat", "supports-content-check",
    "supports-file-reference", "supports-getfilestatus", "supports-hflush", "supports-hsync", "supports-seek",
    "supports-settimes", "supports-strict-exceptions", "supports-unbuffer", "supports-unix-permissions",
  };

  ClusterContract(Configuration conf) {
    super(conf);
    for (String promise : PROMISES) {
      conf.setBoolean("fs.contract." + promise, true);
    }
  }

  @Override
  public FileSystem getTestFileSystem() throws IOException {
    return FileSystem.get(getConf());
  }

  @Override
  public String getScheme() {
    return "hdfs";
  }

  @Override
  public Path getTestPath() {
    return new Path("/test");
  }
}
