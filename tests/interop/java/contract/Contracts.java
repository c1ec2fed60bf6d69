import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options.HandleOpt;
import org.apache.hadoop.fs.contract.*;

/** Apache's contract tests, each bound to the cluster under test. */
public class Contracts {
  public static class Append extends AbstractContractAppendTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class BulkDelete extends AbstractContractBulkDeleteTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Concat extends AbstractContractConcatTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class ContentSummary extends AbstractContractContentSummaryTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class CopyFromLocal extends AbstractContractCopyFromLocalTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Create extends AbstractContractCreateTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Delete extends AbstractContractDeleteTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class GetFileStatus extends AbstractContractGetFileStatusTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class LeaseRecovery extends AbstractContractLeaseRecoveryTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Mkdir extends AbstractContractMkdirTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class MultipartUploader extends AbstractContractMultipartUploaderTest {
    @Override protected int partSizeInBytes() { return 1024; }
    @Override protected boolean finalizeConsumesUploadIdImmediately() { return true; }
    @Override protected boolean supportsConcurrentUploadsToSamePath() { return true; }
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Open extends AbstractContractOpenTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class PathHandle extends AbstractContractPathHandleTest {
    public PathHandle(String name, HandleOpt[] options, boolean serialized) { super(name, options, serialized); }
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Rename extends AbstractContractRenameTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class RootDirectory extends AbstractContractRootDirectoryTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class SafeMode extends AbstractContractSafeModeTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Seek extends AbstractContractSeekTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class SetTimes extends AbstractContractSetTimesTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class Unbuffer extends AbstractContractUnbufferTest {
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }

  public static class VectoredRead extends AbstractContractVectoredReadTest {
    public VectoredRead(String bufferType) { super(bufferType); }
    @Override protected AbstractFSContract createContract(Configuration c) { return new ClusterContract(c); }
  }
}
