import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.*;

/** Seeded arguments: mostly ones that suit the tree as it is, and now and then ones that do not. */
class Choices {
  private final Random random;
  private final Path root;
  Map<String, FileStatus> tree = Map.of();

  Choices(long seed, Path root) {
    this.random = new Random(seed);
    this.root = root;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int count) {
    return below(count) == 0;
  }

  @SafeVarargs
  final <T> T of(T... options) {
    return options[below(options.length)];
  }

  private Path existing(Predicate<FileStatus> wanted) {
    List<String> paths = tree.keySet().stream()
        .filter(path -> wanted.test(tree.get(path)) && !path.equals(root.toString())).toList();
    return paths.isEmpty() ? child(root) : new Path(paths.get(below(paths.size())));
  }

  private Path child(Path parent) {
    return new Path(parent, of("a", "b", "c", "d", "e", "f", "Z", "\u00e9", "x y"));
  }

  /** Anything below the root: present, absent, or beneath a file. */
  Path path() {
    Path present = existing(status -> true);
    return of(present, present, present, present, present, child(present), child(child(present)));
  }

  Path file() {
    return oneIn(7) ? path() : existing(FileStatus::isFile);
  }

  Path directory() {
    return oneIn(7) ? path() : existing(FileStatus::isDirectory);
  }

  Path newPath() {
    Path parent = oneIn(4) ? root : existing(status -> status.isDirectory() && status.getPath().depth() < 5);
    return oneIn(6) ? path() : oneIn(6) ? child(child(parent)) : child(parent);
  }

  Path fileBeside(Path other) {
    String parent = other.getParent().toString();
    return oneIn(10) ? path() : existing(s -> s.isFile() && s.getPath().getParent().toUri().getPath().equals(parent)
        && !s.getPath().getName().equals(other.getName()));
  }

  long lengthOf(Path path) {
    return tree.containsKey(path.toString()) ? tree.get(path.toString()).getLen() : 0;
  }

  String user() {
    return oneIn(2) ? Side.SUPERUSER : Side.USERS.get(1 + below(Side.USERS.size() - 1));
  }

  /** Often the owner of the call's subject, who may do more than other users and less than the superuser. */
  String caller(Object subject) {
    FileStatus status = tree.get(subject.toString());
    return status != null && oneIn(3) ? status.getOwner() : user();
  }

  String group() {
    return of("daemon", "bin", "supergroup", "staff");
  }

  FsPermission mode() {
    return new FsPermission(of(0777, 0777, 0777, 01777, 0775, 0755, 0750, 0711, 0666, 0644, below(02000)).shortValue());
  }

  /** Lengths on and around the boundaries of chunks and blocks. */
  byte[] bytes() {
    byte[] bytes = new byte[of(0, 1, 100, 511, 512, 513, 1024, 2048, below(1000), below(5000))];
    random.nextBytes(bytes);
    return bytes;
  }

  String attribute() {
    return oneIn(6) ? of("trusted.t", "security.s", "system.y", "raw.r", "USER.a") : of("user.a", "user.a", "user.b");
  }

  List<AclEntry> aclEntries(boolean withPermissions) {
    List<AclEntry> entries = new ArrayList<>();
    Set<String> subjects = new HashSet<>();
    for (int count = 1 + below(3); count > 0; count--) {
      String who = of("user:" + user(), "user:" + user(), "group:" + group(), "user:", "group:", "mask:", "other:");
      String rights = withPermissions ? ":" + of(FsAction.values()).SYMBOL : "";
      String subject = (oneIn(3) ? "default:" : "") + who;
      // Of two entries for one subject Apache may silently take either. Sengi refuses them.
      if (subjects.add(subject)) {
        entries.add(AclEntry.parseAclEntry(subject + rights, withPermissions));
      }
    }
    return entries;
  }
}
