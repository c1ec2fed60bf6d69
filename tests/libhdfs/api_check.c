/* Calls every function of hdfs.h on the configured cluster. Its one argument is an empty local directory. */
#include <hdfs.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) check((holds), #holds, __LINE__)
#define REFUSED(call, failure, number) (errno = 0, check((call) == (failure) && errno == (number), #call, __LINE__))

enum { kBlock = 1 << 20, kSize = 2 * kBlock + 1234 };

/* Programs that were compiled against Apache's header rely on this layout. */
_Static_assert(sizeof(hdfsFileInfo) == 80 && offsetof(hdfsFileInfo, mBlockSize) == 40 &&
                   offsetof(hdfsFileInfo, mPermissions) == 64,
               "hdfsFileInfo");

static hdfsFS fs;
static char data[kSize];
static char buffer[kSize];

static void check(int holds, const char* what, int line) {
  if (holds) return;
  printf("line %d: %s (errno %d)\n", line, what, errno);
  exit(1);
}

static int ends_with(const char* text, const char* end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void put(hdfsFS where, const char* path, int flags, const char* text) {
  hdfsFile file = hdfsOpenFile(where, path, flags, 0, 0, 0);
  CHECK(hdfsWrite(where, file, text, strlen(text)) == (tSize)strlen(text) && hdfsCloseFile(where, file) == 0);
}

static int holds(hdfsFS where, const char* path, const char* text) {
  hdfsFile file = hdfsOpenFile(where, path, O_RDONLY, 0, 0, 0);
  const tSize count = hdfsRead(where, file, buffer, kSize);
  return hdfsCloseFile(where, file) == 0 && count == (tSize)strlen(text) && memcmp(buffer, text, count) == 0;
}

static void connections(void) {
  char* uri = NULL;
  char* absent = "";
  int32_t number = 7;
  CHECK(hdfsConfGetStr("fs.defaultFS", &uri) == 0 && hdfsConfGetStr("absent", &absent) == 0 && absent == NULL);
  CHECK(hdfsConfGetInt("absent", &number) == 0 && number == 7);
  CHECK(hdfsConfGetInt("dfs.replication", &number) == 0 && number == 1);
  const tPort port = atoi(strrchr(uri, ':') + 1);
  hdfsFS others[] = {hdfsConnect(uri, 0), hdfsConnectNewInstance("127.0.0.1", port),
                     hdfsConnectAsUserNewInstance("hdfs://127.0.0.1", port, NULL)};
  for (int i = 0; i < 3; ++i) CHECK(hdfsExists(others[i], "/") == 0 && hdfsDisconnect(others[i]) == 0);
  REFUSED(hdfsConnect(uri, port), NULL, EINVAL);
  hdfsConfStrFree(uri);

  hdfsFS stranger = hdfsConnectAsUser("default", 0, "stranger");
  REFUSED(hdfsCreateDirectory(stranger, "/denied"), -1, EACCES);
  CHECK(strstr(hdfsGetLastExceptionRootCause(), "AccessControlException: Permission denied: user=stranger") != NULL);
  CHECK(strstr(hdfsGetLastExceptionStackTrace(), "user=stranger") != NULL);
  hdfsFile forgotten = hdfsOpenFile(stranger, "unclosed", O_WRONLY, 0, 0, 0);
  CHECK(hdfsWrite(stranger, forgotten, "kept", 4) == 4 && hdfsDisconnect(stranger) == 0);

  hdfsFreeBuilder(hdfsNewBuilder());
  struct hdfsBuilder* builder = hdfsNewBuilder();
  hdfsBuilderSetNameNode(builder, "127.0.0.1");
  hdfsBuilderSetNameNodePort(builder, port);
  hdfsBuilderSetUserName(builder, "hdfs");
  hdfsBuilderSetForceNewInstance(builder);
  hdfsBuilderSetKerbTicketCachePath(builder, NULL);
  CHECK(hdfsBuilderConfSetStr(builder, "dfs.blocksize", "4m") == 0 && (fs = hdfsBuilderConnect(builder)) != NULL);
  CHECK(hdfsGetDefaultBlockSize(fs) == 4 * kBlock && hdfsGetDefaultBlockSizeAtPath(fs, "/new") == 4 * kBlock);
  CHECK(hdfsGetUsed(fs) >= 0 && hdfsGetUsed(fs) < hdfsGetCapacity(fs));
  CHECK(holds(fs, "/user/stranger/unclosed", "kept") && hdfsWrite(NULL, forgotten, " on", 3) == 3);
  CHECK(hdfsCloseFile(NULL, forgotten) == 0 && holds(fs, "/user/stranger/unclosed", "kept on"));
}

static void writing(void) {
  hdfsFile file = hdfsOpenFile(fs, "/new/log", O_WRONLY, 0, 0, 0);
  CHECK(hdfsFileIsOpenForWrite(file) && !hdfsFileIsOpenForRead(file));
  CHECK(hdfsWrite(fs, file, "one", 3) == 3 && hdfsFlush(fs, file) == 0 && hdfsHFlush(fs, file) == 0);
  CHECK(holds(fs, "/new/log", "one"));
  CHECK(hdfsWrite(fs, file, " two", 4) == 4 && hdfsHSync(fs, file) == 0 && hdfsTell(fs, file) == 7);
  REFUSED(hdfsRead(fs, file, buffer, 1), -1, EINVAL);
  REFUSED(hdfsWrite(fs, file, buffer, -1), -1, EINVAL);
  REFUSED(hdfsOpenFile(fs, "/new/log", O_WRONLY | O_APPEND, 0, 0, 0), NULL, EBUSY);
  CHECK(hdfsCloseFile(fs, file) == 0);
  put(fs, "/new/log", O_WRONLY | O_APPEND, " three");
  CHECK(holds(fs, "/new/log", "one two three"));
  CHECK(hdfsTruncateFile(fs, "/new/log", 0) == 1 && holds(fs, "/new/log", ""));
  REFUSED(hdfsOpenFile(fs, "/new/log", O_WRONLY | O_CREAT | O_EXCL, 0, 0, 0), NULL, EEXIST);
  REFUSED(hdfsOpenFile(fs, "/new/log", O_RDWR, 0, 0, 0), NULL, ENOTSUP);
  REFUSED(hdfsOpenFile(fs, "/absent", O_RDONLY, 0, 0, 0), NULL, ENOENT);
  REFUSED(hdfsOpenFile(NULL, "/new/log", O_RDONLY, 0, 0, 0), NULL, EINVAL);

  struct hdfsStreamBuilder* builder = hdfsStreamBuilderAlloc(fs, "/data", O_RDONLY);
  REFUSED(hdfsStreamBuilderSetReplication(builder, 2), -1, EINVAL);
  hdfsStreamBuilderFree(builder);
  builder = hdfsStreamBuilderAlloc(fs, "/data", O_WRONLY);
  CHECK(hdfsStreamBuilderSetBufferSize(builder, 10) == 0 && hdfsStreamBuilderSetReplication(builder, 2) == 0);
  CHECK(hdfsStreamBuilderSetDefaultBlockSize(builder, kBlock) == 0);
  file = hdfsStreamBuilderBuild(builder);
  CHECK(hdfsWrite(fs, file, data, kSize) == kSize && hdfsCloseFile(fs, file) == 0);
}

static void* read_at_random(void* file) {
  char piece[5000];
  unsigned seed = (unsigned)(uintptr_t)piece;
  for (int i = 0; i < 200; ++i) {
    const int position = rand_r(&seed) % (kSize - sizeof(piece));
    CHECK(hdfsPreadFully(fs, file, position, piece, sizeof(piece)) == 0);
    CHECK(memcmp(piece, data + position, sizeof(piece)) == 0);
  }
  return NULL;
}

static void reading(void) {
  hdfsFile file = hdfsOpenFile(fs, "/data", O_RDONLY, 0, 0, 0);
  pthread_t threads[3];
  for (int i = 0; i < 3; ++i) pthread_create(&threads[i], NULL, read_at_random, file);
  CHECK(hdfsRead(fs, file, buffer, 100) == 100 && hdfsUnbufferFile(file) == 0 && hdfsTell(fs, file) == 100);
  CHECK(hdfsAvailable(fs, file) == kSize - 100 && hdfsRead(fs, file, buffer + 100, kSize - 100) == kSize - 100);
  CHECK(memcmp(buffer, data, kSize) == 0 && hdfsRead(fs, file, buffer, 1) == 0);
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], NULL);
  CHECK(hdfsPread(fs, file, kSize - 4, buffer, 10) == 4 && hdfsPread(fs, file, kSize + 1, buffer, 10) == 0);
  REFUSED(hdfsPreadFully(fs, file, kSize - 4, buffer, 10), -1, EIO);
  REFUSED(hdfsPread(fs, file, -1, buffer, 1), -1, EINVAL);
  REFUSED(hdfsSeek(fs, file, kSize + 1), -1, EIO);
  REFUSED(hdfsWrite(fs, file, "x", 1), -1, EINVAL);

  struct hadoopRzOptions* options = hadoopRzOptionsAlloc();
  CHECK(hadoopRzOptionsSetSkipChecksum(options, 1) == 0);
  CHECK(hadoopRzOptionsSetByteBufferPool(options, ELASTIC_BYTE_BUFFER_POOL_CLASS) == 0);
  CHECK(hdfsFileClearReadStatistics(file) == 0 && hdfsSeek(fs, file, kSize - 50) == 0);
  struct hadoopRzBuffer* tail = hadoopReadZero(file, options, 100);
  struct hadoopRzBuffer* end = hadoopReadZero(file, options, 100);
  CHECK(hadoopRzBufferLength(tail) == 50 && memcmp(hadoopRzBufferGet(tail), data + kSize - 50, 50) == 0);
  CHECK(hadoopRzBufferLength(end) == 0 && hadoopRzBufferGet(end) == NULL);
  hadoopRzBufferFree(file, tail);
  hadoopRzBufferFree(file, end);
  hadoopRzOptionsFree(options);

  struct hdfsReadStatistics* statistics = NULL;
  struct hdfsHedgedReadMetrics* hedged = NULL;
  CHECK(hdfsFileGetReadStatistics(file, &statistics) == 0 && hdfsReadStatisticsGetRemoteBytesRead(statistics) == 50);
  CHECK(hdfsGetHedgedReadMetrics(fs, &hedged) == 0 && hedged->hedgedReadOps == 0 && hdfsCloseFile(fs, file) == 0);
  hdfsFileFreeReadStatistics(statistics);
  hdfsFreeHedgedReadMetrics(hedged);
}

static void futures(void) {
  hdfsOpenFileBuilderFree(hdfsOpenFileBuilderAlloc(fs, "/data"));
  REFUSED(hdfsOpenFileBuilderBuild(hdfsOpenFileBuilderMust(hdfsOpenFileBuilderAlloc(fs, "/data"), "odd", "1")), NULL,
          EINVAL);
  hdfsOpenFileFuture* future =
      hdfsOpenFileBuilderBuild(hdfsOpenFileBuilderOpt(hdfsOpenFileBuilderAlloc(fs, "/data"), "odd", "1"));
  hdfsFile file = hdfsOpenFileFutureGetWithTimeout(future, 1, jDays);
  CHECK(hdfsOpenFileFutureCancel(future, 0) == -1);
  hdfsOpenFileFutureFree(future);
  CHECK(hdfsAvailable(fs, file) == kSize && hdfsCloseFile(fs, file) == 0);
  future = hdfsOpenFileBuilderBuild(hdfsOpenFileBuilderAlloc(fs, "/absent"));
  REFUSED(hdfsOpenFileFutureGet(future), NULL, ENOENT);
  hdfsOpenFileFutureFree(future);
}

static void attributes(void) {
  CHECK(hdfsChmod(fs, "/data", 0640) == 0 && hdfsChown(fs, "/data", "ann", NULL) == 0);
  CHECK(hdfsChown(fs, "/data", NULL, "staff") == 0 && hdfsSetReplication(fs, "/data", 5) == 0);
  CHECK(hdfsUtime(fs, "/data", 11, 22) == 0 && hdfsUtime(fs, "/data", -1, 33) == 0);
  hdfsFileInfo* info = hdfsGetPathInfo(fs, "/data");
  CHECK(info->mKind == 'F' && strncmp(info->mName, "hdfs://127.0.0.1:", 17) == 0 && ends_with(info->mName, "/data"));
  CHECK(info->mSize == kSize && info->mBlockSize == kBlock && info->mReplication == 5 && info->mPermissions == 0640);
  CHECK(strcmp(info->mOwner, "ann") == 0 && strcmp(info->mGroup, "staff") == 0 && hdfsFileIsEncrypted(info) == 0);
  CHECK(info->mLastMod == 11 && info->mLastAccess == 33 && hdfsExists(fs, info->mName) == 0);
  hdfsFreeFileInfo(info, 1);
  REFUSED(hdfsGetPathInfo(fs, "/absent"), NULL, ENOENT);

  char*** hosts = hdfsGetHosts(fs, "/data", kBlock, kSize);
  CHECK(hosts[0][0] != NULL && hosts[0][1] == NULL && strcmp(hosts[0][0], hosts[1][0]) == 0 && hosts[2] == NULL);
  hdfsFreeHosts(hosts);
}

static void names(const char* local_directory) {
  int count = -1;
  CHECK(ends_with(hdfsGetWorkingDirectory(fs, buffer, kSize), "/user/hdfs"));
  REFUSED(hdfsGetWorkingDirectory(fs, buffer, 5), NULL, ENAMETOOLONG);
  CHECK(hdfsSetWorkingDirectory(fs, "/tree") == 0 && hdfsCreateDirectory(fs, "a/empty") == 0);
  CHECK((errno = EIO, hdfsListDirectory(fs, "a/empty", &count) == NULL && errno == 0 && count == 0));
  REFUSED(hdfsListDirectory(fs, "absent", &count), NULL, ENOENT);
  put(fs, "f", O_WRONLY, "first");
  put(fs, "g", O_WRONLY, "second");
  REFUSED(hdfsRename(fs, "f", "g"), -1, EEXIST);
  REFUSED(hdfsRename(fs, "absent", "h"), -1, ENOENT);
  CHECK(hdfsRename(fs, "f", "a") == 0 && hdfsCopy(fs, "g", fs, "a/f") == 0 && holds(fs, "/tree/a/f", "second"));
  REFUSED(hdfsMove(fs, "g", fs, "/tree"), -1, EINVAL);
  REFUSED(hdfsCopy(fs, "a", fs, "a/empty"), -1, EINVAL);

  hdfsFS local = hdfsConnect(NULL, 0);
  CHECK(hdfsSetWorkingDirectory(local, local_directory) == 0 && hdfsMove(fs, "a", local, ".") == 0);
  REFUSED(hdfsExists(fs, "a"), -1, ENOENT);
  REFUSED(hdfsMove(local, "a/f", local, "a"), -1, EINVAL);
  CHECK(holds(local, "a/f", "second") && hdfsCopy(local, "a", fs, "b") == 0 && hdfsDisconnect(local) == 0);
  hdfsFileInfo* entries = hdfsListDirectory(fs, "b", &count);
  CHECK(count == 2 && entries[0].mKind == 'D' && ends_with(entries[1].mName, "/tree/b/f") && entries[1].mSize == 6);
  hdfsFreeFileInfo(entries, count);

  REFUSED(hdfsDelete(fs, "b", 0), -1, ENOTEMPTY);
  CHECK(hdfsDelete(fs, "b", 1) == 0 && holds(fs, "g", "second"));
  REFUSED(hdfsDelete(fs, "b", 1), -1, ENOENT);
}

int main(int count, char** arguments) {
  CHECK(count == 2);
  for (int i = 0; i < kSize; ++i) data[i] = (char)rand();
  connections();
  writing();
  reading();
  futures();
  attributes();
  names(arguments[1]);
  CHECK(hdfsDisconnect(fs) == 0);
  puts("passed");
  return 0;
}
