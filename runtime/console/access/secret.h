#pragma once

#include <array>
#include <string>
#include <string_view>

namespace pwc::console::access {

// Secrets are compared by their digests, so the time that it takes tells nothing, not even a
// length.
class Digest {
 public:
  explicit Digest(std::string_view secret);

  bool operator==(const Digest& other) const;

 private:
  std::array<unsigned char, 32> bytes_{};
};

// It has 192 random bits, in hexadecimal.
std::string random_secret();

}  // namespace pwc::console::access
