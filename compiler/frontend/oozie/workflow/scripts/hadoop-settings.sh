#!/bin/sh
# hadoop-settings.sh [FOLDER]
# Makes pwc-hadoop, a folder of Hadoop's settings: links to those of this host, which FOLDER may
# name, with pwc-core-site.xml over its core-site.xml. The host need not have Hadoop.
set -e

program=$(command -v hadoop || command -v hdfs) && program=$(readlink -f "$program")

for host in "${1-}" "${HADOOP_CONF_DIR-}" "${HADOOP_HOME:+$HADOOP_HOME/etc/hadoop}" \
  "${program:+${program%/*}/../etc/hadoop}" /etc/hadoop/conf ""; do
  [ -n "$host" ] && [ -f "$host/core-site.xml" ] && break
done

mkdir pwc-hadoop
if [ -n "$host" ]; then
  ln -s "$(cd "$host" && pwd)"/* pwc-hadoop/

  # The folder of a step that has called pwc-run has the host's file under this name already.
  [ -e pwc-hadoop/pwc-base-site.xml ] || mv pwc-hadoop/core-site.xml pwc-hadoop/pwc-base-site.xml
else
  echo '<configuration/>' > pwc-hadoop/pwc-base-site.xml
fi
ln -sf ../pwc-core-site.xml pwc-hadoop/core-site.xml
