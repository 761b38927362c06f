#include "compiler/frontend/pbc/large_stack.h"

#include <system_error>
#include <utility>

namespace pwc::frontend::pbc {

// Pages that are never touched cost nothing. std::thread cannot be told a size.
LargeStackThread::LargeStackThread(std::size_t stack_size, std::function<void()> work)
    : task_(std::move(work)), result_(task_.get_future()) {
  const auto start = [](void* task) -> void* {
    (*static_cast<std::packaged_task<void()>*>(task))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);

  const int error = pthread_create(&thread_, &attributes, start, &task_);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
}

LargeStackThread::~LargeStackThread() {
  pthread_join(thread_, nullptr);
}

}  // namespace pwc::frontend::pbc
