#!/bin/sh
# configure-client.sh CLIENT SITE_FILE COMMAND...
# Lays the action's settings over those that this host has for hive, spark or sqoop, and starts the
# command. Only links are made to files that may hold secrets, so those go with the files.
set -e

client=$1
site=$2
shift 2

prefix=$(echo "$client" | tr '[:lower:]' '[:upper:]')
eval "named=\${${prefix}_CONF_DIR-} home=\${${prefix}_HOME-}"
program=$(readlink -f "$(command -v "$1")") || true

# shellcheck disable=SC2154 # The `eval` sets these.
for host in "$named" "${home:+$home/conf}" "/etc/$client/conf" "${program%/*}/../conf" ""; do
  [ -d "$host" ] && break
done

link_all() {
  for file; do
    if [ -e "$file" ] && [ ! -e "pwc-conf/${file##*/}" ]; then
      ln -s "$file" pwc-conf/
    fi
  done
}

if [ -f pwc-site.xml ]; then
  mkdir pwc-conf
  ln -s "$PWD/pwc-site.xml" "pwc-conf/$site"

  if [ -f "$site" ]; then
    ln -s "$PWD/$site" pwc-conf/pwc-base-site.xml
  elif [ -n "$host" ] && [ -f "$host/$site" ]; then
    ln -s "$host/$site" pwc-conf/pwc-base-site.xml
  else
    echo '<configuration/>' > pwc-conf/pwc-base-site.xml
  fi

  link_all "$PWD"/pwc-[0-9]* "$PWD/pwc-files.xml"
  [ -z "$host" ] || link_all "$host"/*
  export "${prefix}_CONF_DIR=$PWD/pwc-conf"
fi

# Spark reads one properties file, in which later lines win.
if [ -f pwc-spark.conf ]; then
  merged=$(
    for file in "${host:+$host/spark-defaults.conf}" spark-defaults.conf; do
      [ ! -f "$file" ] || { cat "$file" && printf '\n\n'; } || exit
    done
    [ -z "${PWC_SPARK_PROPERTIES-}" ] || { cat -- "$PWC_SPARK_PROPERTIES" && printf '\n\n'; } || exit
    cat pwc-spark.conf
  )
  printf '%s\n' "$merged" > pwc-spark.conf
fi

exec "$@"
