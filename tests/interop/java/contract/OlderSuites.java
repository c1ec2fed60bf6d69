import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.ipc.RemoteException;
import org.junit.Before;
import org.junit.Ignore;
import org.junit.Test;

/** Apache's file-system tests that predate the contracts, each bound to the cluster under test. */
public class OlderSuites {
  private static final String SUPERUSER = "Every directory is readable for the superuser";

  private static IOException unwrap(IOException problem) {
    return problem instanceof RemoteException ? ((RemoteException) problem).unwrapRemoteException() : problem;
  }

  public static class FileSystemContract extends FileSystemContractBaseTest {
    @Before
    public void connect() throws IOException {
      Configuration conf = new Configuration();
      conf.set("fs.permissions.umask-mode", TEST_UMASK);
      fs = FileSystem.newInstance(conf);
    }
  }

  public static class MainOperations extends FSMainOperationsBaseTest {
    public MainOperations() { super("/tmp/MainOperations"); }
    @Override protected FileSystem createFileSystem() throws IOException { return FileSystem.get(new Configuration()); }
    @Override protected Path getDefaultWorkingDirectory() { return fSys.getHomeDirectory(); }
    @Override protected IOException unwrapException(IOException problem) { return unwrap(problem); }
    @Override @Test @Ignore(SUPERUSER) public void testListStatusThrowsExceptionForUnreadableDir() {}
    @Override @Test @Ignore(SUPERUSER) public void testGlobStatusThrowsExceptionForUnreadableDir() {}
  }

  public static class ContextMainOperations extends FileContextMainOperationsBaseTest {
    @Override
    @Before
    public void setUp() throws Exception {
      fc = FileContext.getFileContext();
      super.setUp();
    }

    @Override protected FileContextTestHelper createFileContextHelper() { return new FileContextTestHelper("/tmp/a"); }
    @Override protected Path getDefaultWorkingDirectory() { return fc.getHomeDirectory(); }
    @Override protected IOException unwrapException(IOException problem) { return unwrap(problem); }
    @Override protected boolean listCorruptedBlocksSupported() { return true; }
  }

  public static class ContextCreateMkdir extends FileContextCreateMkdirBaseTest {
    @Override
    @Before
    public void setUp() throws Exception {
      fc = FileContext.getFileContext();
      super.setUp();
    }

    @Override protected FileContextTestHelper createFileContextHelper() { return new FileContextTestHelper("/tmp/b"); }
  }

  public static class ContextPermission extends FileContextPermissionBase {
    @Override protected FileContext getFileContext() throws IOException { return FileContext.getFileContext(); }
    @Override protected FileContextTestHelper getFileContextHelper() { return new FileContextTestHelper("/tmp/c"); }
  }
}
