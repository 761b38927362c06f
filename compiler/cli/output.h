// What `pwc` prints.

#pragma once

#include <string_view>

namespace pwc::cli {

// Throws Failure when the data cannot be written.
void write_data(std::string_view data);

void write_message(std::string_view message);

// Whether messages go to a terminal whose user has not turned colour off.
bool messages_take_colour();

}  // namespace pwc::cli
