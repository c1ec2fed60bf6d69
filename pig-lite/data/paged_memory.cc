#include "pig-lite/data/paged_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <map>
#include <mutex>
#include <thread>

#include "base/file.h"

namespace sengi::pig {
namespace {

constexpr int kWriting = -1;

std::map<char*, size_t> mappings;
std::atomic<size_t> mapping_count{0};
// A lock on `mappings` that a signal handler can take: the number of its readers, or kWriting.
std::atomic<int> readers{0};
std::atomic<long> pause_nanoseconds{0};

struct Timer {
  timer_t id{};
  bool exists = false;

  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    if (exists) timer_delete(id);
  }
};

void Arm(timer_t timer) {
  const itimerspec once{.it_value = {.tv_nsec = pause_nanoseconds}};
  timer_settime(timer, 0, &once, nullptr);
}

void DropPages(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_TIMER || mapping_count == 0) return;
  const int saved_errno = errno;
  int seen = readers;
  while (seen != kWriting && !readers.compare_exchange_weak(seen, seen + 1)) continue;
  if (seen != kWriting) {
    for (const auto& [data, size_bytes] : mappings) madvise(data, size_bytes, MADV_DONTNEED);
    --readers;
  }
  Arm(static_cast<Timer*>(info->si_value.sival_ptr)->id);
  errno = saved_errno;
}

template <class Change>
void ChangeMappings(Change change) {
  for (int none = 0; !readers.compare_exchange_weak(none, kWriting); none = 0) std::this_thread::yield();
  change();
  mapping_count = mappings.size();
  readers = 0;
}

}  // namespace

char* MapPaged(size_t size_bytes, const std::filesystem::path& folder, size_t memory_limit_bytes) {
  const Result<Descriptor> file = OpenFile(folder, O_TMPFILE | O_RDWR);
  // Reserving the space turns a full disk into an error here, not a signal later.
  if (!file || posix_fallocate(file.value().get(), 0, static_cast<off_t>(size_bytes)) != 0) throw std::bad_alloc();
  void* data = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.value().get(), 0);
  if (data == MAP_FAILED) throw std::bad_alloc();
  madvise(data, size_bytes, MADV_RANDOM);  // Or else one touch could bring in megabytes.
  // A thread can touch some 30 bytes in a nanosecond.
  pause_nanoseconds = static_cast<long>(std::min<size_t>(memory_limit_bytes / 256, 50'000'000));
  ChangeMappings([&] { mappings.emplace(static_cast<char*>(data), size_bytes); });
  WatchPagedMemory();
  return static_cast<char*>(data);
}

bool ForgetPaged(char* data) {
  bool was_paged = false;
  if (mapping_count != 0) ChangeMappings([&] { was_paged = mappings.erase(data) != 0; });
  return was_paged;
}

void WatchPagedMemory() {
  if (mapping_count == 0) return;
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_sigaction = DropPages;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGURG, &action, nullptr);
  });
  thread_local Timer timer;
  if (!timer.exists) {
    sigevent event{.sigev_value = {.sival_ptr = &timer}, .sigev_signo = SIGURG, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = gettid();
    timer.exists = timer_create(CLOCK_MONOTONIC, &event, &timer.id) == 0;
  }
  itimerspec left{};
  if (timer.exists && timer_gettime(timer.id, &left) == 0 && left.it_value.tv_nsec == 0) Arm(timer.id);
}

}  // namespace sengi::pig
