import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueTextInputFormat;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.MultipleInputs;

/** Mappers tag each row with its side, and the shuffle brings the rows of a key together. Both files may be large. */
public class ReduceSideJoin extends MapReduceBase implements Reducer<Text, Text, Text, Text> {
  static void setUp(JobConf job, Path left, Path right) {
    MultipleInputs.addInputPath(job, left, KeyValueTextInputFormat.class, TagLeft.class);
    MultipleInputs.addInputPath(job, right, KeyValueTextInputFormat.class, TagRight.class);
    job.setReducerClass(ReduceSideJoin.class);
  }

  public static class TagLeft extends MapReduceBase implements Mapper<Text, Text, Text, Text> {
    char tag() {
      return 'L';
    }

    @Override
    public void map(Text key, Text value, OutputCollector<Text, Text> output, Reporter reporter) throws IOException {
      output.collect(key, new Text(tag() + value.toString()));
    }
  }

  public static class TagRight extends TagLeft {
    @Override
    char tag() {
      return 'R';
    }
  }

  @Override
  public void reduce(Text key, Iterator<Text> values, OutputCollector<Text, Text> output, Reporter reporter)
      throws IOException {
    List<String> lefts = new ArrayList<>();
    List<String> rights = new ArrayList<>();
    while (values.hasNext()) {
      String tagged = values.next().toString();
      (tagged.charAt(0) == 'L' ? lefts : rights).add(tagged.substring(1));
    }
    if (rights.isEmpty()) {
      reporter.incrCounter(JoinDriver.Rows.WITHOUT_PARTNER, lefts.size());
    }
    for (String left : lefts) {
      for (String right : rights) {
        output.collect(key, JoinDriver.joined(left, right));
        reporter.incrCounter(JoinDriver.Rows.JOINED, 1);
      }
    }
  }
}
