#include "runtime/process/redacted_log.h"

#include <array>
#include <cerrno>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/process/job_files.h"

namespace pwc::process {

class RedactedLog::Copier {
 public:
  Copier(Descriptor pipe, Descriptor log, std::shared_ptr<const Redactor> redactor)
      : pipe_(std::move(pipe)), log_(std::move(log)), redactor_(std::move(redactor)) {}

  void copy_until_closed() {
    for (pollfd watch{.fd = pipe_.number(), .events = POLLIN}; (watch.revents & POLLHUP) == 0;) {
      ::poll(&watch, 1, -1);
      copy_what_is_there();
    }
    flush();
  }

  void flush() {
    copy_what_is_there();

    const std::lock_guard lock(mutex_);
    write_all(log_.number(), redactor_->redact(std::exchange(pending_, {})));
  }

 private:
  // It takes no more than that, so a program that goes on writing cannot hold the caller up.
  void copy_what_is_there() {
    const std::lock_guard lock(mutex_);

    int size = 0;
    if (::ioctl(pipe_.number(), FIONREAD, &size) != 0 || size == 0) {
      return;
    }

    std::string block(size, '\0');
    if (const ssize_t count = ::read(pipe_.number(), block.data(), block.size()); count > 0) {
      pending_.append(block, 0, count);
      write_all(log_.number(), redactor_->redact_start(pending_));
    }
  }

  Descriptor pipe_;
  Descriptor log_;
  std::shared_ptr<const Redactor> redactor_;

  std::mutex mutex_;
  std::string pending_;
};

RedactedLog::RedactedLog(const std::filesystem::path& log,
                         std::shared_ptr<const Redactor> redactor) {
  // It is opened anew, since a copy of the job's descriptor would keep the lock on it.
  Descriptor own_log(::open(log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  std::array<int, 2> ends{};
  if (!own_log.is_open() || ::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category());
  }

  input_ = Descriptor(ends[1]);
  copier_ = std::make_shared<Copier>(Descriptor(ends[0]), std::move(own_log), std::move(redactor));
  std::thread([copier = copier_] { copier->copy_until_closed(); }).detach();
}

RedactedLog::~RedactedLog() {
  copier_->flush();
}

}  // namespace pwc::process
