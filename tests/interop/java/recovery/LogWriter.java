import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** LogWriter LOCAL_FILE PATH: writes the file in odd pieces with hflush, says so, and waits to be killed. */
public class LogWriter {
  public static void main(String[] args) throws Exception {
    byte[] data = Files.readAllBytes(Paths.get(args[0]));
    FSDataOutputStream log = FileSystem.get(new Configuration()).create(new Path(args[1]));
    for (int start = 0; start < data.length; start += 9973) {
      log.write(data, start, Math.min(9973, data.length - start));
      log.hflush();
    }
    System.out.println("flushed");
    System.in.read();
  }
}
