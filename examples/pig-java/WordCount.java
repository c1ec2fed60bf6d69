import java.io.IOException;
import org.apache.pig.PigServer;

/** Embeds Pig: java -cp "$(pig -classpath)" WordCount.java INPUT OUTPUT */
public class WordCount {
  public static void main(String[] paths) throws IOException {
    PigServer pig = new PigServer("mapreduce");
    pig.registerQuery("lines = LOAD '" + paths[0].replace("\\", "\\\\").replace("'", "\\'") + "' AS (line:chararray);");
    pig.registerQuery("words = FOREACH lines GENERATE FLATTEN(TOKENIZE(line)) AS word;");
    pig.registerQuery("counts = FOREACH (GROUP words BY word) GENERATE group, COUNT(words);");
    boolean stored = pig.store("counts", paths[1]).getStatistics().isSuccessful();
    pig.shutdown();
    System.exit(stored ? 0 : 1);
  }
}
