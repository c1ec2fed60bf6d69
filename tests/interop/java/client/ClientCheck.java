import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.util.VersionInfo;

/** Writes, reads, appends, lists, renames and deletes with calls that every version of the Java client has. */
public class ClientCheck {
  private static final int BLOCK = 1 << 20;

  private interface Call {
    void run() throws IOException;
  }

  static void expect(String what, Object wanted, Object found) {
    if (!Objects.deepEquals(wanted, found)) {
      throw new AssertionError(what + ": wanted " + wanted + ", found " + found);
    }
  }

  static void expectError(String name, Call call) {
    try {
      call.run();
    } catch (IOException problem) {
      expect(problem.getMessage(), name,
          problem instanceof RemoteException remote ? remote.getClassName() : problem.getClass().getName());
      return;
    }
    throw new AssertionError("wanted " + name);
  }

  static byte[] read(FileSystem fs, Path path) throws IOException {
    try (FSDataInputStream input = fs.open(path)) {
      return input.readAllBytes();
    }
  }

  static void write(FSDataOutputStream output, byte[] data, int start, int end) throws IOException {
    output.write(data, start, end - start);
    output.close();
  }

  public static void main(String[] args) throws Exception {
    FileSystem fs = FileSystem.get(new Configuration());
    Path folder = new Path("/java");
    Path file = new Path(folder, "file");
    byte[] data = new byte[3 * BLOCK + 1234];
    new Random(1).nextBytes(data);
    int flushed = BLOCK + 77;
    int closed = 2 * BLOCK + 500;

    try (FSDataOutputStream output = fs.create(file, false, 4096, (short) 3, BLOCK)) {
      output.write(data, 0, flushed);
      output.hflush();
      expect("what a reader sees after hflush", Arrays.copyOf(data, flushed), read(fs, file));
      FileSystem other = FileSystem.newInstance(new Configuration());
      expectError("org.apache.hadoop.hdfs.protocol.AlreadyBeingCreatedException", () -> other.append(file));
      output.write(data, flushed, closed - flushed);
      output.hsync();
    }
    write(fs.append(file), data, closed, data.length);
    expect("the content", data, read(fs, file));
    expect("the blocks", 4, fs.getFileBlockLocations(file, 0, data.length).length);
    try (FSDataInputStream input = fs.open(file)) {
      byte[] across = new byte[1000];
      input.readFully(BLOCK - 300, across);
      expect("a read across two blocks", Arrays.copyOfRange(data, BLOCK - 300, BLOCK + 700), across);
    }

    // The client sizes an append's first packet by the file's length, which a short block puts out of step.
    Path pieces = new Path(folder, "pieces");
    Path tail = new Path(folder, "tail");
    write(fs.create(pieces), data, 0, 100);
    write(fs.create(tail), data, 100, 600);
    fs.concat(pieces, new Path[] {tail});
    write(fs.append(pieces), data, 600, 5000);
    expect("an append after a concat", Arrays.copyOf(data, 5000), read(fs, pieces));
    fs.delete(pieces, false);

    for (int i = 0; i < 1100; i++) {
      fs.mkdirs(new Path(folder, "many/" + i));
    }
    expect("a listing of two pages", 1100, fs.listStatus(new Path(folder, "many")).length);
    expect("a glob", 10, fs.globStatus(new Path(folder, "many/10?")).length);
    expect("the summary", (long) data.length, fs.getContentSummary(folder).getLength());

    Path moved = new Path(folder, "moved");
    expect("rename", true, fs.rename(file, moved));
    expect("rename of a missing file", false, fs.rename(file, moved));
    expectError(FileNotFoundException.class.getName(), () -> fs.open(file));
    expectError(FileAlreadyExistsException.class.getName(), () -> fs.create(moved, false));
    expectError(ParentNotDirectoryException.class.getName(), () -> fs.mkdirs(new Path(moved, "below")));
    expectError(PathIsNotEmptyDirectoryException.class.getName(), () -> fs.delete(folder, false));
    FileSystem stranger = FileSystem.newInstance(fs.getUri(), fs.getConf(), "nobody");
    expectError(AccessControlException.class.getName(), () -> stranger.delete(moved, false));
    expect("delete", true, fs.delete(folder, true));
    expect("exists", false, fs.exists(folder));
    System.out.println("passed with " + VersionInfo.getVersion());
  }
}
