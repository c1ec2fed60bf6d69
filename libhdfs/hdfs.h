/* The C API of HDFS, binary-compatible with Apache's libhdfs. Link with -lhdfs; no JVM is involved.
 *
 * Unless a comment says otherwise, a function returns 0 or a pointer on success, and -1 or NULL with errno set on
 * failure. Strings are copied. Every handle may be used from several threads at once. */
#ifndef LIBHDFS_HDFS_H
#define LIBHDFS_HDFS_H

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#ifndef EINTERNAL
#define EINTERNAL 255
#endif

#define ELASTIC_BYTE_BUFFER_POOL_CLASS "org/apache/hadoop/io/ElasticByteBufferPool"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef int32_t tSize;
typedef int64_t tOffset;
typedef time_t tTime; /* Seconds since the epoch. */
typedef uint16_t tPort;

typedef struct hdfs_internal* hdfsFS;
typedef struct hdfsFile_internal* hdfsFile;

/* ---- Errors ---- */

/* The Java class and the message of this thread's last failure, or NULL. The library owns the text. */
char* hdfsGetLastExceptionRootCause(void);
char* hdfsGetLastExceptionStackTrace(void);

/* ---- Configuration, from core-site.xml and hdfs-site.xml ---- */

/* An unknown key is no error: it gives NULL, or leaves the number alone. */
int hdfsConfGetStr(const char* key, char** value);
int hdfsConfGetInt(const char* key, int32_t* value);
void hdfsConfStrFree(char* value);

/* ---- Connections. The first call that needs the cluster connects. ---- */

struct hdfsBuilder;
struct hdfsBuilder* hdfsNewBuilder(void);
void hdfsFreeBuilder(struct hdfsBuilder* builder);
/* "default" for fs.defaultFS, NULL for the local disk, or a host, a nameservice or a URI. */
void hdfsBuilderSetNameNode(struct hdfsBuilder* builder, const char* namenode);
/* Only if the name has no port of its own. */
void hdfsBuilderSetNameNodePort(struct hdfsBuilder* builder, tPort port);
void hdfsBuilderSetUserName(struct hdfsBuilder* builder, const char* user);
/* These two have no effect: every handle is an instance of its own, and Kerberos is not supported. */
void hdfsBuilderSetForceNewInstance(struct hdfsBuilder* builder);
void hdfsBuilderSetKerbTicketCachePath(struct hdfsBuilder* builder, const char* path);
int hdfsBuilderConfSetStr(struct hdfsBuilder* builder, const char* key, const char* value);
/* Frees the builder, even if it fails. */
hdfsFS hdfsBuilderConnect(struct hdfsBuilder* builder);

hdfsFS hdfsConnect(const char* namenode, tPort port);
hdfsFS hdfsConnectNewInstance(const char* namenode, tPort port);
hdfsFS hdfsConnectAsUser(const char* namenode, tPort port, const char* user);
hdfsFS hdfsConnectAsUserNewInstance(const char* namenode, tPort port, const char* user);
/* Syncs the files that are still being written, which stay open, and frees the handle even if that fails. */
int hdfsDisconnect(hdfsFS fs);

/* ---- Opening and closing ---- */

/* O_RDONLY reads, O_WRONLY creates or replaces, with O_APPEND it appends, and with O_CREAT | O_EXCL it only creates.
 * A size or a replication of 0 takes the configured one. The buffer size is ignored. */
hdfsFile hdfsOpenFile(hdfsFS fs, const char* path, int flags, int buffer_size, short replication, tSize block_size);
/* A written file is durable when this succeeds. Frees the handle even if it fails. */
int hdfsCloseFile(hdfsFS fs, hdfsFile file);
/* 1 or 0. */
int hdfsFileIsOpenForRead(hdfsFile file);
int hdfsFileIsOpenForWrite(hdfsFile file);

/* hdfsOpenFile in steps, which allows blocks above 2 GiB. */
struct hdfsStreamBuilder;
struct hdfsStreamBuilder* hdfsStreamBuilderAlloc(hdfsFS fs, const char* path, int flags);
void hdfsStreamBuilderFree(struct hdfsStreamBuilder* builder);
int hdfsStreamBuilderSetBufferSize(struct hdfsStreamBuilder* builder, int32_t buffer_size);
/* These two are only for writing. */
int hdfsStreamBuilderSetReplication(struct hdfsStreamBuilder* builder, int16_t replication);
int hdfsStreamBuilderSetDefaultBlockSize(struct hdfsStreamBuilder* builder, int64_t block_size);
/* Frees the builder, even if it fails. */
hdfsFile hdfsStreamBuilderBuild(struct hdfsStreamBuilder* builder);

/* Opening for reading through a future. As in Apache's HDFS client, the future is complete from the start. */
typedef struct hdfsOpenFileBuilder hdfsOpenFileBuilder;
typedef struct hdfsOpenFileFuture hdfsOpenFileFuture;
typedef enum javaConcurrentTimeUnit {
  jNanoseconds,
  jMicroseconds,
  jMilliseconds,
  jSeconds,
  jMinutes,
  jHours,
  jDays
} javaConcurrentTimeUnit;
hdfsOpenFileBuilder* hdfsOpenFileBuilderAlloc(hdfsFS fs, const char* path);
/* Options are hints. A mandatory one outside "fs.option.openfile." makes the build fail. */
hdfsOpenFileBuilder* hdfsOpenFileBuilderOpt(hdfsOpenFileBuilder* builder, const char* key, const char* value);
hdfsOpenFileBuilder* hdfsOpenFileBuilderMust(hdfsOpenFileBuilder* builder, const char* key, const char* value);
void hdfsOpenFileBuilderFree(hdfsOpenFileBuilder* builder);
/* Frees the builder, even if it fails. */
hdfsOpenFileFuture* hdfsOpenFileBuilderBuild(hdfsOpenFileBuilder* builder);
hdfsFile hdfsOpenFileFutureGet(hdfsOpenFileFuture* future);
hdfsFile hdfsOpenFileFutureGetWithTimeout(hdfsOpenFileFuture* future, int64_t timeout, javaConcurrentTimeUnit unit);
/* Always -1, since nothing is left to cancel. */
int hdfsOpenFileFutureCancel(hdfsOpenFileFuture* future, int may_interrupt);
void hdfsOpenFileFutureFree(hdfsOpenFileFuture* future);

/* ---- Reading ---- */

/* The number of bytes, which is below `length` only at the end of the file. */
tSize hdfsRead(hdfsFS fs, hdfsFile file, void* buffer, tSize length);
/* The same at `position`. It leaves the file's own position alone. */
tSize hdfsPread(hdfsFS fs, hdfsFile file, tOffset position, void* buffer, tSize length);
/* Fails if the file ends first. */
int hdfsPreadFully(hdfsFS fs, hdfsFile file, tOffset position, void* buffer, tSize length);
int hdfsSeek(hdfsFS fs, hdfsFile file, tOffset position);
/* Also for a file that is being written. */
tOffset hdfsTell(hdfsFS fs, hdfsFile file);
/* The bytes up to the end of the file, at most INT_MAX. */
int hdfsAvailable(hdfsFS fs, hdfsFile file);
/* Gives up the file's connection until the next read. */
int hdfsUnbufferFile(hdfsFile file);

/* Reading into buffers that the library owns. They are copies, always checksummed, whatever the options say. */
struct hadoopRzOptions;
struct hadoopRzBuffer;
struct hadoopRzOptions* hadoopRzOptionsAlloc(void);
int hadoopRzOptionsSetSkipChecksum(struct hadoopRzOptions* options, int skip);
int hadoopRzOptionsSetByteBufferPool(struct hadoopRzOptions* options, const char* class_name);
void hadoopRzOptionsFree(struct hadoopRzOptions* options);
struct hadoopRzBuffer* hadoopReadZero(hdfsFile file, struct hadoopRzOptions* options, int32_t most_bytes);
int32_t hadoopRzBufferLength(const struct hadoopRzBuffer* buffer);
/* NULL at the end of the file. The buffer must be freed even then. */
const void* hadoopRzBufferGet(const struct hadoopRzBuffer* buffer);
void hadoopRzBufferFree(hdfsFile file, struct hadoopRzBuffer* buffer);

/* Only the total is counted: every byte comes over a socket, and no read is hedged. */
struct hdfsReadStatistics {
  uint64_t totalBytesRead;
  uint64_t totalLocalBytesRead;
  uint64_t totalShortCircuitBytesRead;
  uint64_t totalZeroCopyBytesRead;
};
struct hdfsHedgedReadMetrics {
  uint64_t hedgedReadOps;
  uint64_t hedgedReadOpsWin;
  uint64_t hedgedReadOpsInCurThread;
};
int hdfsFileGetReadStatistics(hdfsFile file, struct hdfsReadStatistics** statistics);
int64_t hdfsReadStatisticsGetRemoteBytesRead(const struct hdfsReadStatistics* statistics);
/* Returns 0 or the value of errno. */
int hdfsFileClearReadStatistics(hdfsFile file);
void hdfsFileFreeReadStatistics(struct hdfsReadStatistics* statistics);
int hdfsGetHedgedReadMetrics(hdfsFS fs, struct hdfsHedgedReadMetrics** metrics);
void hdfsFreeHedgedReadMetrics(struct hdfsHedgedReadMetrics* metrics);

/* ---- Writing ---- */

/* Returns `length`. */
tSize hdfsWrite(hdfsFS fs, hdfsFile file, const void* buffer, tSize length);
/* As in Apache's library, this promises nothing. */
int hdfsFlush(hdfsFS fs, hdfsFile file);
/* New readers see all that has been written. */
int hdfsHFlush(hdfsFS fs, hdfsFile file);
/* It is on the DataNodes' disks as well. */
int hdfsHSync(hdfsFS fs, hdfsFile file);

/* ---- Names. A path is absolute, relative to the working directory, or a URI. ---- */

char* hdfsGetWorkingDirectory(hdfsFS fs, char* buffer, size_t buffer_size);
int hdfsSetWorkingDirectory(hdfsFS fs, const char* path);
/* 0 if it exists. */
int hdfsExists(hdfsFS fs, const char* path);
/* With its parents. */
int hdfsCreateDirectory(hdfsFS fs, const char* path);
int hdfsDelete(hdfsFS fs, const char* path, int recursive);
/* Moves into `to` if that is a directory, and never overwrites. */
int hdfsRename(hdfsFS fs, const char* from, const char* to);
/* A file or a tree, into `to` if that is a directory. Files are overwritten. */
int hdfsCopy(hdfsFS from_fs, const char* from, hdfsFS to_fs, const char* to);
/* hdfsCopy, then a recursive delete. */
int hdfsMove(hdfsFS from_fs, const char* from, hdfsFS to_fs, const char* to);
/* 1 if it is done, 0 if the cluster may still be cutting the last block. */
int hdfsTruncateFile(hdfsFS fs, const char* path, tOffset length);

/* ---- Attributes ---- */

typedef enum tObjectKind { kObjectKindFile = 'F', kObjectKindDirectory = 'D' } tObjectKind;

typedef struct {
  tObjectKind mKind;
  char* mName; /* With scheme and authority. */
  tTime mLastMod;
  tOffset mSize;
  short mReplication;
  tOffset mBlockSize;
  char* mOwner;
  char* mGroup;
  short mPermissions;
  tTime mLastAccess;
} hdfsFileInfo;

hdfsFileInfo* hdfsGetPathInfo(hdfsFS fs, const char* path);
/* An empty directory gives NULL, with errno 0. */
hdfsFileInfo* hdfsListDirectory(hdfsFS fs, const char* path, int* count);
void hdfsFreeFileInfo(hdfsFileInfo* infos, int count);
/* 1 or 0. */
int hdfsFileIsEncrypted(hdfsFileInfo* info);

int hdfsChmod(hdfsFS fs, const char* path, short mode);
/* A name of NULL, or a time of -1, stays as it is. */
int hdfsChown(hdfsFS fs, const char* path, const char* owner, const char* group);
int hdfsUtime(hdfsFS fs, const char* path, tTime modification_time, tTime access_time);
int hdfsSetReplication(hdfsFS fs, const char* path, int16_t replication);

/* For each block in the range, the hosts that hold it. Both levels end with NULL. */
char*** hdfsGetHosts(hdfsFS fs, const char* path, tOffset start, tOffset length);
void hdfsFreeHosts(char*** hosts);

/* In bytes. */
tOffset hdfsGetDefaultBlockSize(hdfsFS fs);
tOffset hdfsGetDefaultBlockSizeAtPath(hdfsFS fs, const char* path);
tOffset hdfsGetCapacity(hdfsFS fs);
tOffset hdfsGetUsed(hdfsFS fs);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
