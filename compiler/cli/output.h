// Data goes to standard output, and messages to standard error.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pwc::cli {

// Both throw Failure when the data cannot be written.
void write_data(std::string_view data);
void flush_data();

void write_message(std::string_view message);

// Whether messages go to a terminal whose user has not turned colour off.
bool messages_take_colour();

// "1 job", "2 jobs".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace pwc::cli
