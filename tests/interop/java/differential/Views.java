import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Results as text, without what may differ between two clusters: addresses, ids and the time of day. */
class Views {
  /** setTimes uses smaller values, so any greater time came from the server's clock. */
  static final int LATEST_SET_TIME = 1_000_000;

  private static String time(long millis) {
    return millis <= LATEST_SET_TIME ? String.valueOf(millis) : "now";
  }

  static String status(FileStatus status) {
    return String.format("%s %s%s%s %s:%s length=%d replication=%d block=%d modified=%s accessed=%s children=%s",
        status.getPath().toUri().getPath(), status.isDirectory() ? "d" : "-", status.getPermission(),
        status.hasAcl() ? "+" : "", status.getOwner(), status.getGroup(), status.getLen(), status.getReplication(),
        status.getBlockSize(), time(status.getModificationTime()), time(status.getAccessTime()),
        status instanceof HdfsFileStatus hdfs ? hdfs.getChildrenNum() : "?");
  }

  static List<String> statuses(FileStatus[] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).map(Views::status).toList();
  }

  static List<String> located(RemoteIterator<LocatedFileStatus> entries) throws IOException {
    List<String> lines = new ArrayList<>();
    while (entries.hasNext()) {
      LocatedFileStatus entry = entries.next();
      lines.add(status(entry) + (entry.isFile() ? blocks(entry.getBlockLocations()) : ""));
    }
    return lines;
  }

  static List<String> blocks(BlockLocation[] blocks) {
    return Arrays.stream(blocks).map(block -> block.getOffset() + "+" + block.getLength()).toList();
  }

  static String quota(QuotaUsage usage) {
    return String.format("names=%d/%d space=%d/%d", usage.getFileAndDirectoryCount(), usage.getQuota(),
        usage.getSpaceConsumed(), usage.getSpaceQuota());
  }

  static String summary(ContentSummary summary) {
    return String.format("directories=%d files=%d length=%d %s", summary.getDirectoryCount(), summary.getFileCount(),
        summary.getLength(), quota(summary));
  }

  static Map<String, String> attributes(Map<String, byte[]> attributes) {
    Map<String, String> sorted = new TreeMap<>();
    attributes.forEach((name, value) -> sorted.put(name, value == null ? "null" : HexFormat.of().formatHex(value)));
    return sorted;
  }

  static String content(DistributedFileSystem fs, Path path) throws IOException {
    try (FSDataInputStream input = fs.open(path)) {
      byte[] bytes = input.readAllBytes();
      return bytes.length + " bytes, hash " + Arrays.hashCode(bytes);
    }
  }

  /** What a listing does not show. */
  static String details(DistributedFileSystem fs, Path path) throws IOException {
    return fs.getAclStatus(path) + " " + attributes(fs.getXAttrs(path)) + " " + summary(fs.getContentSummary(path))
        + (fs.getFileStatus(path).isFile() ? " closed=" + fs.isFileClosed(path) + " " + content(fs, path) : "");
  }
}
