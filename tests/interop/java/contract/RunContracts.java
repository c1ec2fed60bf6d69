import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Runs the suites whose names are given, or all, and prints each failure and then the counts. */
public class RunContracts {
  public static void main(String[] names) {
    Class<?>[] suites = Stream.of(Contracts.class, OlderSuites.class)
        .flatMap(holder -> Arrays.stream(holder.getDeclaredClasses()))
        .filter(suite -> names.length == 0 || Arrays.asList(names).contains(suite.getSimpleName()))
        .sorted(Comparator.comparing(Class::getName))
        .toArray(Class<?>[]::new);
    Result result = JUnitCore.runClasses(suites);
    result.getFailures().forEach(failure -> {
      System.out.println("FAILED " + failure.getTestHeader());
      failure.getTrimmedTrace().lines().limit(12).forEach(line -> System.out.println("    " + line));
    });
    System.out.printf("%npassed %d, failed %d, skipped %d%n",
        result.getRunCount() - result.getFailureCount() - result.getAssumptionFailureCount(), result.getFailureCount(),
        result.getIgnoreCount() + result.getAssumptionFailureCount());
    System.exit(0);
  }
}
