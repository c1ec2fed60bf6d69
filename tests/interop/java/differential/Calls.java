import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.*;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;

/** The calls that a sequence is drawn from. Each fixes its arguments once, and then runs on both clusters. */
class Calls {
  record Call(String name, List<Object> arguments, boolean changes, Side.Action action) {}

  private interface Effect {
    void run(DistributedFileSystem fs) throws Exception;
  }

  private final Choices pick;
  private final List<Supplier<Call>> weighted = new ArrayList<>();
  private List<Object> arguments;
  private Path lastGivenAttribute;

  Calls(Choices pick) {
    this.pick = pick;
    addNamespaceCalls();
    addWrites();
    addAttributeCalls();
    addReads();
  }

  Call next() {
    arguments = new ArrayList<>();
    return weighted.get(pick.below(weighted.size())).get();
  }

  /** Notes an argument, for the report. */
  private <T> T arg(T value) {
    arguments.add(value instanceof byte[] bytes ? bytes.length + " bytes" : value);
    return value;
  }

  private void add(int weight, String name, boolean changes, Supplier<Side.Action> maker) {
    for (int i = 0; i < weight; i++) {
      weighted.add(() -> new Call(name, arguments, changes, maker.get()));
    }
  }

  private void change(int weight, String name, Supplier<Side.Action> maker) {
    add(weight, name, true, maker);
  }

  private static Side.Action done(Effect effect) {
    return (fs, side) -> {
      effect.run(fs);
      return "done";
    };
  }

  private void addNamespaceCalls() {
    change(10, "mkdirs", () -> {
      Path path = arg(pick.newPath());
      FsPermission mode = arg(pick.mode());
      return arg(pick.oneIn(4)) ? (fs, side) -> fs.mkdir(path, mode) : (fs, side) -> fs.mkdirs(path, mode);
    });
    change(5, "rename", () -> {
      Path from = arg(pick.path());
      Path to = arg(pick.oneIn(2) ? pick.newPath() : pick.path());
      return (fs, side) -> fs.rename(from, to);
    });
    change(5, "rename2", () -> {
      Path from = arg(pick.path());
      Path to = arg(pick.oneIn(2) ? pick.newPath() : pick.path());
      Options.Rename option = arg(pick.of(Options.Rename.values()));
      return done(fs -> fs.rename(from, to, option));
    });
    change(3, "delete", () -> {
      Path path = arg(pick.path());
      boolean recursive = arg(pick.oneIn(2));
      return (fs, side) -> fs.delete(path, recursive);
    });
    change(2, "concat of a new file", () -> {
      Path target = arg(pick.file());
      Path source = arg(target.suffix(".part"));
      byte[] bytes = arg(pick.bytes());
      return (fs, side) -> {
        finish(side, fs.create(source, true, 4096, (short) 1, 1024), bytes, -1);
        fs.concat(target, new Path[] {source});
        return "done";
      };
    });
    change(3, "concat", () -> {
      Path target = arg(pick.file());
      Path[] sources = new Path[1 + pick.below(2)];
      Arrays.setAll(sources, i -> arg(pick.fileBeside(target)));
      return done(fs -> fs.concat(target, sources));
    });
  }

  private void addWrites() {
    change(14, "create", () -> {
      Path path = arg(pick.newPath());
      FsPermission mode = arg(pick.mode());
      EnumSet<CreateFlag> flags = arg(pick.of(EnumSet.of(CreateFlag.CREATE), EnumSet.of(CreateFlag.CREATE),
          EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE)));
      // At replication 3 on one node Apache fails an append, and Sengi does not.
      short copies = arg(pick.of(1, 2)).shortValue();
      long block = arg(pick.of(1024, 1024, 2048, 1 << 20));
      boolean withParents = arg(!pick.oneIn(4));
      return write((fs, side) -> withParents ? fs.create(path, mode, flags, 4096, copies, block, null, null)
          : fs.createNonRecursive(path, mode, flags, 4096, copies, block, null));
    });
    change(6, "append", () -> {
      Path path = arg(pick.file());
      EnumSet<CreateFlag> flags =
          arg(pick.oneIn(4) ? EnumSet.of(CreateFlag.APPEND, CreateFlag.NEW_BLOCK) : EnumSet.of(CreateFlag.APPEND));
      return write((fs, side) -> fs.append(path, flags, 4096, null));
    });
    change(4, "write to an open file", () -> {
      int slot = arg(pick.below(2));
      byte[] bytes = arg(pick.bytes());
      boolean close = arg(pick.oneIn(2));
      return (fs, side) -> {
        FSDataOutputStream stream = side.streams.remove(slot);
        if (stream == null) {
          return "none is open";
        }
        // How a write to a deleted file fails depends on whether the DataNode has heard of it yet.
        return side.isDeleted(stream) ? "deleted" : finish(side, stream, bytes, close ? -1 : slot);
      };
    });
    change(2, "truncate", () -> {
      Path path = arg(pick.file());
      long length = pick.lengthOf(path);
      long target = arg(pick.of(0L, 1024L, 1024L, length, length + 1, length / 2));
      return (fs, side) -> {
        boolean atOnce = fs.truncate(path, target);
        for (int i = 0; !atOnce && !fs.isFileClosed(path) && i < 1500; i++) {
          Thread.sleep(20);
        }
        return atOnce;
      };
    });
  }

  /** Opens, writes, and either closes or leaves the stream in a free slot. */
  private Side.Action write(Side.Action open) {
    byte[] bytes = arg(pick.bytes());
    int slot = arg(pick.oneIn(5) ? pick.below(2) : -1);
    return (fs, side) ->
        finish(side, (FSDataOutputStream) open.run(fs, side), bytes, side.streams.containsKey(slot) ? -1 : slot);
  }

  private static String finish(Side side, FSDataOutputStream stream, byte[] bytes, int slot) throws Exception {
    stream.write(bytes);
    if (slot < 0) {
      stream.close();
      return "closed";
    }
    stream.hflush();
    side.streams.put(slot, stream);
    return "open at " + stream.getPos();
  }

  private void addAttributeCalls() {
    change(7, "setPermission", () -> {
      Path path = arg(pick.path());
      FsPermission mode = arg(pick.mode());
      return done(fs -> fs.setPermission(path, mode));
    });
    change(5, "setOwner", () -> {
      Path path = arg(pick.path());
      String owner = arg(pick.oneIn(3) ? null : pick.user());
      String group = arg(owner != null && pick.oneIn(2) ? null : pick.group());
      return done(fs -> fs.setOwner(path, owner, group));
    });
    change(5, "setTimes", () -> {
      Path path = arg(pick.path());
      long modified = arg(pick.oneIn(5) ? -1 : pick.below(Views.LATEST_SET_TIME));
      long accessed = arg(pick.oneIn(2) ? -1 : pick.below(Views.LATEST_SET_TIME));
      return done(fs -> fs.setTimes(path, modified, accessed));
    });
    change(2, "setReplication", () -> {
      Path path = arg(pick.file());
      short copies = arg(pick.of(1, 1, 2, 2, 2, 0, 1000)).shortValue();
      return (fs, side) -> fs.setReplication(path, copies);
    });
    change(3, "setQuota", () -> {
      Path path = arg(pick.directory());
      long keep = HdfsConstants.QUOTA_DONT_SET;
      long names = arg(pick.of(keep, HdfsConstants.QUOTA_RESET, 1L + pick.below(8)));
      long space = arg(pick.of(keep, keep, HdfsConstants.QUOTA_RESET, 1L + pick.below(20_000), 3L << 20));
      return done(fs -> fs.setQuota(path, names, space));
    });
    change(4, "modifyAclEntries", () -> {
      Path path = arg(pick.path());
      List<AclEntry> entries = arg(pick.aclEntries(true));
      return done(fs -> fs.modifyAclEntries(path, entries));
    });
    change(2, "setAcl", () -> {
      Path path = arg(pick.path());
      List<AclEntry> entries = arg(pick.aclEntries(true));
      if (!pick.oneIn(3)) {
        entries.addAll(AclEntry.parseAclSpec("user::rwx,group::r-x,other::r-x", true));
      }
      return done(fs -> fs.setAcl(path, entries));
    });
    change(2, "removeAclEntries", () -> {
      Path path = arg(pick.path());
      List<AclEntry> entries = arg(pick.aclEntries(false));
      return done(fs -> fs.removeAclEntries(path, entries));
    });
    change(2, "removeAcl", () -> {
      Path path = arg(pick.path());
      return arg(pick.of("all", "default")).equals("all") ? done(fs -> fs.removeAcl(path))
          : done(fs -> fs.removeDefaultAcl(path));
    });
    change(7, "setXAttr", () -> {
      Path path = arg(pathWithAttributes());
      String name = arg(pick.attribute());
      byte[] value = arg(pick.of(null, new byte[0], new byte[] {1, 2}, new byte[] {3}, new byte[] {4}, new byte[17000]));
      EnumSet<XAttrSetFlag> flags =
          arg(pick.oneIn(2) ? EnumSet.allOf(XAttrSetFlag.class) : EnumSet.of(pick.of(XAttrSetFlag.values())));
      return done(fs -> {
        fs.setXAttr(path, name, value, flags);
        if (name.equalsIgnoreCase("user.a")) {
          lastGivenAttribute = path;
        }
      });
    });
    change(2, "removeXAttr", () -> {
      Path path = arg(pathWithAttributes());
      String name = arg(pick.attribute());
      return done(fs -> fs.removeXAttr(path, name));
    });
  }

  private Path pathWithAttributes() {
    return lastGivenAttribute == null || pick.oneIn(3) ? pick.path() : lastGivenAttribute;
  }

  private interface Read {
    Object run(DistributedFileSystem fs, Path path) throws Exception;
  }

  private void look(String name, Supplier<Path> where, Read read) {
    add(2, name, false, () -> {
      Path path = arg(where.get());
      return (fs, side) -> read.run(fs, path);
    });
  }

  private void addReads() {
    look("getFileStatus", pick::path, (fs, path) -> Views.status(fs.getFileStatus(path)));
    look("listStatus", pick::path, (fs, path) -> Views.statuses(fs.listStatus(path)));
    look("listLocatedStatus", pick::path, (fs, path) -> Views.located(fs.listLocatedStatus(path)));
    look("globStatus", pick::path, (fs, path) -> Views.statuses(fs.globStatus(new Path(path.getParent(), "*/?"))));
    look("getContentSummary", pick::path, (fs, path) -> Views.summary(fs.getContentSummary(path)));
    look("getQuotaUsage", pick::path, (fs, path) -> Views.quota(fs.getQuotaUsage(path)));
    look("getAclStatus", pick::path, DistributedFileSystem::getAclStatus);
    look("getXAttrs", this::pathWithAttributes, (fs, path) -> Views.attributes(fs.getXAttrs(path)));
    look("getXAttr", this::pathWithAttributes, (fs, path) -> Arrays.toString(fs.getXAttr(path, "user.a")));
    look("listXAttrs", this::pathWithAttributes, (fs, path) -> new TreeSet<>(fs.listXAttrs(path)));
    look("isFileClosed", pick::file, DistributedFileSystem::isFileClosed);
    look("getPreferredBlockSize", pick::file, (fs, path) -> fs.getClient().getBlockSize(path.toString()));
    look("features in passing", pick::path, (fs, path) -> Arrays.asList(fs.getStoragePolicy(path),
        fs.getErasureCodingPolicy(path), fs.getEZForPath(path), fs.getEnclosingRoot(path).toUri().getPath()));
    add(4, "access", false, () -> {
      Path path = arg(pick.path());
      FsAction wanted = arg(pick.of(FsAction.values()));
      return done(fs -> fs.access(path, wanted));
    });
    // These count as changes, since opening a file may move its access time.
    change(4, "read", () -> {
      Path path = arg(pick.file());
      return (fs, side) -> Views.content(fs, path);
    });
    change(2, "getFileBlockLocations", () -> {
      Path path = arg(pick.file());
      long offset = arg(pick.of(0, 1024, pick.below(4000)));
      long length = arg(pick.of(0L, 1L, 1024L, 1L << 40));
      return (fs, side) -> Views.blocks(fs.getFileBlockLocations(path, offset, length));
    });
    change(4, "getFileChecksum", () -> {
      Path path = arg(pick.file());
      long length = arg(pick.of(Long.MAX_VALUE, Long.MAX_VALUE, pick.lengthOf(path) / 2));
      return arg(pick.of("MD5", "composite")).equals("MD5") ? (fs, side) -> fs.getFileChecksum(path, length)
          : (fs, side) -> side.compositeChecksum(path, length);
    });
  }
}
