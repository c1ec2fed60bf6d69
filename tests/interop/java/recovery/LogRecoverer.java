import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * LogRecoverer PATH CHECKPOINT: takes over a dead writer's file as HBase does, and then rolls it back to a checkpoint
 * and resumes as Flink does. It copies the file as it is at each stage into the current folder.
 */
public class LogRecoverer {
  private static DistributedFileSystem fs;
  private static Path log;

  private static void awaitClose() throws Exception {
    for (int tries = 0; !fs.isFileClosed(log); tries++) {
      if (tries == 600) {
        throw new AssertionError(log + " is still open after a minute");
      }
      Thread.sleep(100);
    }
  }

  private static void save(String stage) throws Exception {
    System.out.println(stage + " closed=" + fs.isFileClosed(log));
    FileUtil.copy(fs, log, new java.io.File(stage), false, fs.getConf());
  }

  public static void main(String[] args) throws Exception {
    fs = (DistributedFileSystem) FileSystem.get(new Configuration());
    log = new Path(args[0]);
    save("abandoned");
    if (!fs.recoverLease(log)) {
      awaitClose();
    }
    save("recovered");
    if (!fs.truncate(log, Long.parseLong(args[1]))) {
      fs.recoverLease(log);
      awaitClose();
    }
    try (FSDataOutputStream resumed = fs.append(log)) {
      resumed.writeBytes("resumed");
    }
    save("resumed");
  }
}
