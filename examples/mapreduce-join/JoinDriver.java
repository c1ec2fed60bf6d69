import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Joins two tab-separated files on their first column. */
public class JoinDriver extends Configured implements Tool {
  /** The job prints its counters when it ends. */
  enum Rows { JOINED, WITHOUT_PARTNER }

  /** Both kinds of join write the key, a tab, the left value, two tabs and the right value. */
  static Text joined(String left, String right) {
    return new Text(left + "\t\t" + right);
  }

  @Override
  public int run(String[] args) throws Exception {
    boolean mapSide = args.length > 0 && args[0].equals("-mapside");
    int first = mapSide ? 1 : 0;
    if (args.length != first + 3) {
      System.err.println("Usage: hadoop jar MapReduceJoin.jar [-mapside] LEFT RIGHT OUTPUT");
      return 2;
    }
    JobConf job = new JobConf(getConf(), JoinDriver.class);
    job.setJobName(mapSide ? "map-side join" : "reduce-side join");
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    Path left = new Path(args[first]);
    Path right = new Path(args[first + 1]);
    if (mapSide) {
      MapSideJoin.setUp(job, left, right);
    } else {
      ReduceSideJoin.setUp(job, left, right);
    }
    FileOutputFormat.setOutputPath(job, new Path(args[first + 2]));
    JobClient.runJob(job);
    return 0;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new JoinDriver(), args));
  }
}
