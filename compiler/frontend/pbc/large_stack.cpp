#include "compiler/frontend/pbc/large_stack.h"

#include <future>
#include <system_error>

#include <pthread.h>

namespace pwc::frontend::pbc {

// Pages that are never touched cost nothing. std::thread cannot be told a size.
void run_on_large_stack(const std::function<void()>& work) {
  constexpr std::size_t stack_size = std::size_t{128} << 20;

  std::packaged_task<void()> task(work);
  const auto start = [](void* started) -> void* {
    (*static_cast<std::packaged_task<void()>*>(started))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);

  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }

  pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace pwc::frontend::pbc
