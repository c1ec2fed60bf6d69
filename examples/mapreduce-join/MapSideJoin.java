import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueTextInputFormat;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;

/** Each mapper holds the whole right file in memory, so nothing is shuffled. That file must be small. */
public class MapSideJoin extends MapReduceBase implements Mapper<Text, Text, Text, Text> {
  private static final String RIGHT_FILE = "join.right.file";

  private final Map<String, List<String>> rights = new HashMap<>();

  static void setUp(JobConf job, Path left, Path right) {
    job.setInputFormat(KeyValueTextInputFormat.class);
    FileInputFormat.addInputPath(job, left);
    job.set(RIGHT_FILE, right.toString());
    job.setMapperClass(MapSideJoin.class);
    job.setNumReduceTasks(0);
  }

  @Override
  public void configure(JobConf job) {
    Path file = new Path(job.get(RIGHT_FILE));
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(file.getFileSystem(job).open(file), StandardCharsets.UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        String[] fields = line.split("\t", 2);
        rights.computeIfAbsent(fields[0], key -> new ArrayList<>()).add(fields.length > 1 ? fields[1] : "");
      }
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  @Override
  public void map(Text key, Text left, OutputCollector<Text, Text> output, Reporter reporter) throws IOException {
    List<String> partners = rights.get(key.toString());
    if (partners == null) {
      reporter.incrCounter(JoinDriver.Rows.WITHOUT_PARTNER, 1);
      return;
    }
    for (String right : partners) {
      output.collect(key, JoinDriver.joined(left.toString(), right));
      reporter.incrCounter(JoinDriver.Rows.JOINED, 1);
    }
  }
}
