#!/bin/sh
# with-hadoop.sh HADOOP COMMAND...
# Starts the command with Hadoop's jars and configuration on its class path, as Oozie's launcher had
# them. HADOOP is the client as a shell would read it. A program may need neither.

hadoop_path=$(eval "$1 classpath" 2>/dev/null) || hadoop_path=
shift

# The client's class path starts with its settings.
sh pwc-hadoop-settings.sh "${hadoop_path%%:*}" || exit
[ ! -f core-site.xml ] || ln -sf ../core-site.xml pwc-hadoop/pwc-base-site.xml || exit

# Hadoop reads only the first core-site.xml that it finds.
export CLASSPATH="$PWD/pwc-hadoop${CLASSPATH:+:${CLASSPATH%:}}${hadoop_path:+:$hadoop_path}"
export HADOOP_CONF_DIR="$PWD/pwc-hadoop"
exec "$@"
