// URIs are read as Hadoop reads them. Its paths are not percent-encoded, and have no query.

#pragma once

#include <string>
#include <string_view>

namespace pwc::support {

// The scheme is in lower case, and empty for a plain path.
std::string scheme_of(std::string_view uri);

// A text is a URI if it has a scheme, as `hdfs://nn/data` and `hdfs:/data` do.
bool is_uri(std::string_view text);

struct Uri {
  // The origin is the scheme and the server as they are written, and empty for a plain path.
  std::string origin;

  std::string path;

  // The server includes the user and the port. It is empty for `hdfs:/data` and `hdfs:///data`.
  std::string_view server() const;
};

Uri split_uri(std::string_view uri);

// A `<name-node>` stands for a file system, which is given as a URI with no path: `hdfs://nn:8020`,
// `hdfs://` or `file://`. Hadoop takes a bare HOST or HOST:PORT for HDFS. An empty text stays
// empty.
std::string file_system_of(std::string_view name_node);

// The result is where an absolute path is for a job with this name node. One that has no scheme is
// there, and so is one that has the name node's scheme and no server. Any other path stays as it
// is.
std::string on_name_node(std::string_view path, std::string_view name_node);

// All the ways to write a place have this one spelling in common, so they can be compared. It has
// no doubled or final slash, no `.` or `..`, and no default port. A local file's has no scheme.
std::string normal_uri(std::string_view uri);

}  // namespace pwc::support
