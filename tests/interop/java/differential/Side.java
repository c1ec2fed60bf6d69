import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.ipc.RemoteException;

/** One of the two clusters, with a client for each user and the streams that are open. */
class Side {
  static final String SUPERUSER = System.getProperty("user.name");
  /** Two accounts that every Debian host has, each in a group of its own name, and a name with no account. */
  static final List<String> USERS = List.of(SUPERUSER, "daemon", "bin", "alice");

  /** What a call returned, or the class of what it threw. The message is for the reader, and is not compared. */
  record Answer(String value, String message) {
    boolean threw() {
      return message != null;
    }

    @Override
    public String toString() {
      return threw() ? value + ": " + message : value;
    }
  }

  interface Action {
    Object run(DistributedFileSystem fs, Side side) throws Exception;
  }

  final Map<Integer, FSDataOutputStream> streams = new HashMap<>();
  private final Map<String, DistributedFileSystem> clients = new HashMap<>();
  private final FileSystem compositeClient;

  Side(String uri) throws IOException, InterruptedException {
    Configuration conf = new Configuration();
    // Apache answers an early close with "not yet", and the usual pause is 400 ms.
    conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 2);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 13);
    for (String user : USERS) {
      clients.put(user, (DistributedFileSystem) FileSystem.newInstance(URI.create(uri), conf, user));
    }
    Configuration composite = new Configuration(conf);
    composite.set("dfs.checksum.combine.mode", "COMPOSITE_CRC");
    compositeClient = FileSystem.newInstance(URI.create(uri), composite);
  }

  Object compositeChecksum(Path path, long length) throws IOException {
    return compositeClient.getFileChecksum(path, length);
  }

  Answer ask(String user, Action action) {
    try {
      return new Answer(String.valueOf(action.run(clients.get(user), this)), null);
    } catch (Exception problem) {
      String name = problem instanceof RemoteException remote ? remote.getClassName() : problem.getClass().getName();
      return new Answer(name, String.valueOf(problem.getMessage()).lines().findFirst().orElse(""));
    }
  }

  /** Everything at and below `root`, by path. */
  TreeMap<String, FileStatus> tree(Path root) throws IOException {
    DistributedFileSystem fs = clients.get(SUPERUSER);
    TreeMap<String, FileStatus> found = new TreeMap<>();
    List<FileStatus> pending = new ArrayList<>(List.of(fs.getFileStatus(root)));
    while (!pending.isEmpty()) {
      FileStatus status = pending.remove(pending.size() - 1);
      found.put(status.getPath().toUri().getPath(), status);
      if (status.isDirectory()) {
        pending.addAll(List.of(fs.listStatus(status.getPath())));
      }
    }
    return found;
  }

  boolean isDeleted(FSDataOutputStream stream) throws IOException {
    long id = ((DFSOutputStream) stream.getWrappedStream()).getFileId();
    return !clients.get(SUPERUSER).exists(new Path("/.reserved/.inodes/" + id));
  }

  void closeStreams() {
    streams.values().forEach(stream -> ask(SUPERUSER, (fs, side) -> {
      stream.close();
      return null;
    }));
    streams.clear();
  }
}
