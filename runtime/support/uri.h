// URIs as Hadoop reads them. Its paths are not percent-encoded, and have no query.

#pragma once

#include <string>
#include <string_view>

namespace pwc::support {

// In lower case. Empty for a plain path.
std::string scheme_of(std::string_view uri);

// Whether the text has a scheme, as `hdfs://nn/data` and `hdfs:/data` do.
bool is_uri(std::string_view text);

struct Uri {
  // The scheme and the server, as they are written. Empty for a plain path.
  std::string origin;

  std::string path;

  // With the user and the port. Empty for `hdfs:/data` and `hdfs:///data`.
  std::string_view server() const;
};

Uri split_uri(std::string_view uri);

// The file system that a `<name-node>` stands for, as a URI with no path: `hdfs://nn:8020`,
// `hdfs://` or `file://`. Hadoop takes a bare HOST or HOST:PORT for HDFS. Empty stays empty.
std::string file_system_of(std::string_view name_node);

// Where an absolute path is for a job with this name node. One that has no scheme is there, and so
// is one that has the name node's scheme and no server. Any other path stays as it is.
std::string on_name_node(std::string_view path, std::string_view name_node);

// The one spelling that all the ways to write a place have in common, for comparing them. It has no
// doubled or final slash, no `.` or `..`, and no default port. A local file's has no scheme.
std::string normal_uri(std::string_view uri);

}  // namespace pwc::support
