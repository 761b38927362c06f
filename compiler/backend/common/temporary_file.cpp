#include "compiler/backend/common/temporary_file.h"

#include <cerrno>
#include <string>

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "runtime/support/files.h"

namespace pwc::backend {
namespace {

constexpr mode_t all_read = 0444;
constexpr mode_t all_execute = 0111;

std::error_code error_unless(bool is_done) {
  return {is_done ? 0 : errno, std::generic_category()};
}

// The temporary file may have inherited a list from its folder, which the old file no longer had.
bool copy_access_list(const std::filesystem::path& from, int to) {
  constexpr const char* attribute = "system.posix_acl_access";

  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = ::getxattr(from.c_str(), attribute, list.data(), list.size());
  if (size < 0) {
    ::fremovexattr(to, attribute);
    return true;
  }
  return ::fsetxattr(to, attribute, list.data(), size, 0) == 0;
}

std::error_code copy_access(const std::filesystem::path& from, const struct stat& old, int to,
                            bool is_executable) {
  mode_t mode = old.st_mode & ACCESSPERMS;
  if (is_executable != ((mode & S_IXUSR) != 0)) {
    mode = is_executable ? mode | (mode & all_read) >> 2 : mode & ~all_execute;
  }

  // Only root can give a file away. Under another group, the old one's rights would go to others.
  const bool keeps_group = ::fchown(to, old.st_uid, old.st_gid) == 0 ||
                           ::fchown(to, static_cast<uid_t>(-1), old.st_gid) == 0;
  if (!keeps_group) {
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  }
  return error_unless(copy_access_list(from, to) && ::fchmod(to, mode) == 0);
}

}  // namespace

std::error_code write_temporary_file(const std::filesystem::path& temporary,
                                     std::string_view content,
                                     const std::filesystem::path& destination,
                                     TemporaryFileOptions options) {
  struct stat old {};

  const bool replaces = ::stat(destination.c_str(), &old) == 0 && S_ISREG(old.st_mode);
  const mode_t usual_mode = options.is_executable ? ACCESSPERMS : DEFFILEMODE;

  const int file = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          replaces ? S_IRUSR | S_IWUSR : usual_mode);
  if (file < 0) {
    return error_unless(false);
  }

  std::error_code error = support::write_all(file, content);
  if (!error && replaces) {
    error = copy_access(destination, old, file, options.is_executable);
  }
  if (!error && options.is_synced) {
    error = error_unless(::fsync(file) == 0);
  }
  if (const std::error_code closing = error_unless(::close(file) == 0); !error) {
    error = closing;
  }

  if (error) {
    ::unlink(temporary.c_str());
  }
  return error;
}

}  // namespace pwc::backend
