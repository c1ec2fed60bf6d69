import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;

/**
 * Differential APACHE_URI SENGI_URI FIRST_SEED SEEDS CALLS: makes the same seeded calls on both clusters and compares
 * each answer, and both trees after each change. A sequence ends when its trees differ.
 */
public class Differential {
  private static final int CALLS_BETWEEN_FULL_COMPARISONS = 25;
  private static final int EXAMPLES_OF_A_KIND = 2;

  private static class ApacheFailed extends RuntimeException {}

  private final Side apache;
  private final Side sengi;
  private final Map<String, Integer> differences = new TreeMap<>();
  /** For each call, how often it returned and how often it threw on Apache. */
  private final Map<String, int[]> outcomes = new TreeMap<>();

  private final List<String> history = new ArrayList<>();

  private Differential(Side apache, Side sengi) {
    this.apache = apache;
    this.sengi = sengi;
  }

  public static void main(String[] args) throws Exception {
    LogManager.getRootLogger().setLevel(Level.OFF); // The client logs many of the errors that are asked for here.
    Differential test = new Differential(new Side(args[0]), new Side(args[1]));
    long first = Long.parseLong(args[2]);
    for (long seed = first; seed < first + Long.parseLong(args[3]); seed++) {
      try {
        test.runSequence(seed, Integer.parseInt(args[4]));
      } catch (ApacheFailed ended) {
        System.out.println("Seed " + seed + " ended early, at a fault of Apache's");
      }
      test.apache.closeStreams();
      test.sengi.closeStreams();
    }
    test.outcomes.forEach((name, counts) -> System.out.printf("COVERED %d %d %s%n", counts[0], counts[1], name));
    test.differences.forEach((kind, count) -> System.out.printf("DIFFERS %d times: %s%n", count, kind));
    System.out.flush();
    Runtime.getRuntime().halt(0); // Hadoop's exit hook would retry the close of each stream that failed.
  }

  private void runSequence(long seed, int length) throws IOException {
    Path root = new Path("/differential/" + seed);
    compare("set-up", "seed " + seed, Side.SUPERUSER, (fs, side) -> {
      fs.delete(root, true);
      fs.mkdirs(root);
      fs.setPermission(root, new FsPermission((short) 0777));
      return null;
    });
    history.clear();
    Choices choices = new Choices(seed, root);
    Calls calls = new Calls(choices);
    choices.tree = apache.tree(root);
    for (int step = 1; step <= length; step++) {
      Calls.Call call = calls.next();
      String user = choices.caller(call.arguments().get(0));
      String place = String.format("seed %d, call %d, as %s: %s%s%s", seed, step, user, call.name(), call.arguments(),
          stateOf(call, choices.tree));
      Side.Answer answer = compare(call.name(), place, user, call.action());
      if (call.changes()) {
        history.add(String.format("%n  call %d: %s%s gave %s", step, call.name(), call.arguments(), answer));
      }
      outcomes.computeIfAbsent(call.name(), name -> new int[2])[answer.threw() ? 1 : 0]++;
      if (call.changes()) {
        choices.tree = apache.tree(root);
        if (!sameTree(call.name(), place + "\n  answer: " + answer, choices.tree, sengi.tree(root))) {
          return;
        }
      }
      if (step % CALLS_BETWEEN_FULL_COMPARISONS == 0 && !sameDetails(seed, step, choices.tree)) {
        return;
      }
    }
  }

  /** The paths that the call names and their ancestors, as they were before it. */
  private static String stateOf(Calls.Call call, Map<String, FileStatus> tree) {
    StringBuilder lines = new StringBuilder();
    tree.forEach((path, status) -> {
      if (call.arguments().stream().anyMatch(argument -> (argument + "/").startsWith(path + "/"))) {
        lines.append("\n  before: ").append(Views.status(status));
      }
    });
    return lines.toString();
  }

  private Side.Answer compare(String name, String place, String user, Side.Action action) {
    Side.Answer expected = apache.ask(user, action);
    Side.Answer actual = sengi.ask(user, action);
    if (KnownDifferences.isFailureOfApache(place, expected, actual)) {
      throw new ApacheFailed();
    }
    if (!expected.value().equals(actual.value()) && !KnownDifferences.isLeak(name, expected, actual)) {
      report(name + ": " + kindOf(expected) + ", but " + kindOf(actual), place, expected, actual);
    }
    return expected;
  }

  private static String kindOf(Side.Answer answer) {
    return answer.threw() ? answer.value().replaceAll(".*\\.", "") : "a value";
  }

  private boolean sameTree(String name, String place, Map<String, FileStatus> expected, Map<String, FileStatus> actual) {
    TreeSet<String> paths = new TreeSet<>(expected.keySet());
    paths.addAll(actual.keySet());
    for (String path : paths.descendingSet()) {
      String wanted = expected.containsKey(path) ? Views.status(expected.get(path)) : "no " + path;
      String found = actual.containsKey(path) ? Views.status(actual.get(path)) : "no " + path;
      if (!wanted.equals(found)) {
        report("the tree after " + name, place, wanted, found);
        return false;
      }
    }
    return true;
  }

  private boolean sameDetails(long seed, int step, Map<String, FileStatus> tree) {
    int before = differenceCount();
    for (String path : new TreeSet<>(tree.keySet()).descendingSet()) {
      String calls = history.stream().filter(call -> call.contains(path) || call.contains("open file"))
          .collect(Collectors.joining());
      compare("the details", String.format("seed %d, after call %d: %s%s", seed, step, path, calls),
          Side.SUPERUSER, (fs, side) -> Views.details(fs, new Path(path)));
      if (differenceCount() != before) {
        return false;
      }
    }
    return true;
  }

  private int differenceCount() {
    return differences.values().stream().mapToInt(count -> count).sum();
  }

  private void report(String kind, String place, Object expected, Object actual) {
    if (differences.merge(kind, 1, Integer::sum) <= EXAMPLES_OF_A_KIND) {
      System.out.printf("== %s%n%s%n  Apache: %s%n  Sengi:  %s%n", kind, place, expected, actual);
    }
  }
}
