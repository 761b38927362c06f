// `pwc` prints through these functions.

#pragma once

#include <string_view>

namespace pwc::cli {

// A Failure is thrown when the data cannot be written.
void write_data(std::string_view data);

void write_message(std::string_view message);

// Messages take colour if they go to a terminal whose user has not turned it off.
bool messages_take_colour();

}  // namespace pwc::cli
