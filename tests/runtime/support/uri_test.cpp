#include "runtime/support/uri.h"

#include <gtest/gtest.h>

namespace pwc::support {
namespace {

TEST(Uri, HasOneNormalSpelling) {
  for (const char* uri : {"hdfs://nn/a/b", "hdfs://nn:8020/a/b/", "HDFS://NN//a/./c/../b"}) {
    EXPECT_EQ(normal_uri(uri), "hdfs://nn/a/b");
  }
  for (const char* uri : {"/a", "file:/a/", "file:///a", "file://localhost/a"}) {
    EXPECT_EQ(normal_uri(uri), "/a");
  }

  EXPECT_EQ(normal_uri("hdfs:/a"), normal_uri("hdfs:///a"));
  EXPECT_EQ(normal_uri("s3a://bucket/a"), normal_uri("s3://bucket/a"));
  EXPECT_EQ(normal_uri("hcat://meta/DB/T/B=X;a=1"), "hcat://meta/db/t/a=1;b=X");
  EXPECT_EQ(normal_uri("abfss://box@store/a"), normal_uri("abfs://box@store/a"));
}

TEST(Uri, KeepsWhatTellsPlacesApart) {
  EXPECT_EQ(normal_uri("hdfs://nn:9000/Data"), "hdfs://nn:9000/Data");
  EXPECT_EQ(normal_uri("hdfs://nn/b=2;a=1"), "hdfs://nn/b=2;a=1");
  EXPECT_EQ(normal_uri("hdfs://nn/日次 集計"), "hdfs://nn/日次 集計");
}

TEST(Uri, IsOnTheNameNodeUnlessItNamesAPlace) {
  for (const char* path : {"/a", "hdfs:/a", "hdfs:///a"}) {
    EXPECT_EQ(on_name_node(path, "hdfs://nn:8020/"), "hdfs://nn:8020/a");
    EXPECT_EQ(on_name_node(path, "nn:8020"), "hdfs://nn:8020/a");
    EXPECT_EQ(on_name_node(path, ""), path);
  }
  for (const char* path : {"a/b", "file:/a", "hdfs://other/a", "s3:///a"}) {
    EXPECT_EQ(on_name_node(path, "hdfs://nn"), path);
  }

  EXPECT_EQ(on_name_node("/a", "hdfs:/"), "hdfs:///a");
  EXPECT_EQ(on_name_node("/a", "file:///"), "file:///a");
}

}  // namespace
}  // namespace pwc::support
