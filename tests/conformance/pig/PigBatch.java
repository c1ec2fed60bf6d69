import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.pig.PigRunner;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.tools.pigstats.PigStats;

/** Runs Apache Pig once for each line of tab-separated arguments, and answers with its status and error code. */
public final class PigBatch {
  public static void main(String[] stdoutFile) throws IOException {
    PrintStream replies = System.out;
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      try (PrintStream out = new PrintStream(stdoutFile[0], StandardCharsets.UTF_8)) {
        System.setOut(out);
        UDFContext.getUDFContext().reset();
        org.joda.time.DateTimeZone.setDefault(org.joda.time.DateTimeZone.UTC);
        PigStats stats = PigRunner.run(line.split("\t"), null);
        out.flush();
        replies.println(stats.getReturnCode() + " " + stats.getErrorCode());
      }
    }
    System.exit(0);
  }
}
