// The HTTP library only times silence, so a client that drips could keep a connection for ever.
// This gives each stage of an exchange a deadline. When there are too many connections, or they
// hold too many bytes, it cuts the one that has kept the server waiting longest. So slow clients,
// however many, never take the place of a quick one.

#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <thread>

namespace pwc::console::http {

// A connection is known by its socket. Any thread may call this.
class Connections {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::size_t max_count = 512;
  static constexpr std::size_t max_bytes = 128 << 20;

  explicit Connections(Clock::duration patience);
  ~Connections();

  // A socket is added before any other call, and is removed before it is closed.
  void add(int socket);
  void remove(int socket);

  // These begin a stage in which the server waits for the client, and holds so many bytes for it.
  void await_request(int socket);
  void await_transfer(int socket, std::size_t bytes);
  void await_download(int socket);

  // The download has come to its next piece. Its deadline stays.
  void advance(int socket, std::size_t bytes);

  // The server goes to work on the request, so the connection is not cut. This fails if the request
  // is large, and so are those that are at work.
  bool try_to_hold(int socket, std::size_t bytes);

  // This takes no more requests, and returns when those at work have been answered.
  void drain();

 private:
  struct Stage {
    Clock::time_point since;
    Clock::time_point deadline;
    std::size_t bytes = 0;
    bool is_held = false;
    bool is_between_requests = false;
  };

  void begin(int socket, Clock::duration allowed, Stage stage);
  void make_room(int newcomer);
  void cut_overdue();
  void cut(int socket);
  void watch();

  const Clock::duration patience_;

  std::mutex mutex_;
  std::condition_variable changed_;

  // A connection that is cut leaves this at once.
  std::map<int, Stage> stages_;

  bool is_draining_ = false;
  bool is_over_ = false;
  std::thread watcher_;
};

}  // namespace pwc::console::http
