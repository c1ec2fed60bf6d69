import java.net.URI;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.util.DataChecksum;

/** Makes the calls that the other tests do not reach, and prints "name: answer" for each. */
public class Features {
  private interface Effect {
    void run() throws Exception;
  }

  private static void ask(String name, Callable<Object> call) {
    try {
      System.out.println(name + ": " + call.call());
    } catch (Exception problem) {
      String kind = problem instanceof RemoteException remote ? remote.getClassName() : problem.getClass().getName();
      System.out.println(name + ": " + kind + " " + String.valueOf(problem.getMessage()).lines().findFirst().get());
    }
  }

  private static void tell(String name, Effect effect) {
    ask(name, () -> {
      effect.run();
      return "done";
    });
  }

  private static String read(FileSystem fs, Path path) throws Exception {
    try (FSDataInputStream input = fs.open(path)) {
      return String.valueOf(Arrays.hashCode(input.readAllBytes()));
    }
  }

  private static void inPassing(DistributedFileSystem fs, Path folder) {
    ask("delegation token", () -> fs.getDelegationToken("renewer"));
    ask("storage policies", () -> fs.getAllStoragePolicies().stream().map(Object::toString).sorted().toList());
    tell("hot storage", () -> fs.setStoragePolicy(folder, "HOT"));
    tell("no erasure coding", () -> fs.setErasureCodingPolicy(folder, "replication"));
    ask("erasure coding policy", () -> fs.getErasureCodingPolicy(folder));
    ask("encryption zones", () -> fs.listEncryptionZones().hasNext());
    ask("snapshot roots", fs::getSnapshottableDirListing);
    ask("trash root", () -> fs.getTrashRoot(folder).toUri().getPath());
    ask("corrupt files", () -> fs.listCorruptFileBlocks(folder).hasNext());
    ask("HA state", () -> fs.getClient().getHAServiceState());
    tell("msync", fs::msync);
  }

  private static void lacking(DistributedFileSystem fs, Path folder) {
    tell("lacks snapshots", () -> fs.allowSnapshot(folder));
    tell("lacks erasure coding", () -> fs.setErasureCodingPolicy(folder, "RS-6-3-1024k"));
    tell("lacks encryption zones", () -> fs.createEncryptionZone(folder, "key"));
    tell("lacks cache pools", () -> fs.addCachePool(new CachePoolInfo("pool")));
    tell("lacks storage policies", () -> fs.setStoragePolicy(folder, "COLD"));
    tell("lacks quotas by storage type", () -> fs.setQuotaByStorageType(folder, StorageType.SSD, 1 << 20));
  }

  /** Each type is appended to by a client whose own default is CRC32C. */
  private static void checksumTypes(DistributedFileSystem fs, byte[] data) throws Exception {
    for (DataChecksum.Type type : EnumSet.of(DataChecksum.Type.CRC32, DataChecksum.Type.CRC32C)) {
      Path file = new Path("/features/" + type);
      try (FSDataOutputStream output = fs.create(file, FsPermission.getFileDefault(), EnumSet.of(CreateFlag.CREATE),
          4096, (short) 1, 1 << 20, null, new Options.ChecksumOpt(type, 512))) {
        output.write(data, 0, 700);
      }
      tell("append to " + type, () -> {
        try (FSDataOutputStream output = fs.append(file)) {
          output.write(data, 700, 200_000);
        }
      });
      ask("content with " + type, () -> read(fs, file));
      ask("checksum with " + type, () -> fs.getFileChecksum(file));
    }
  }

  private static void inodePaths(DistributedFileSystem fs, Path file) throws Exception {
    Path byId = new Path("/.reserved/.inodes/" + ((HdfsFileStatus) fs.getFileStatus(file)).getFileId());
    Path moved = file.suffix(".moved");
    fs.rename(file, moved);
    ask("by id after a rename", () -> read(fs, byId));
    fs.create(moved, true).close();
    ask("by id after an overwrite", () -> fs.exists(byId));
  }

  public static void main(String[] args) throws Exception {
    DistributedFileSystem fs = (DistributedFileSystem) FileSystem.get(URI.create(args[0]), new Configuration());
    Path folder = new Path("/features/empty");
    fs.mkdirs(folder);
    byte[] data = new byte[300_000];
    new Random(1).nextBytes(data);
    inPassing(fs, folder);
    checksumTypes(fs, data);
    inodePaths(fs, new Path("/features/CRC32C"));
    lacking(fs, folder);
  }
}
