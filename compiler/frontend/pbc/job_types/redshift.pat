# Runs a query in Amazon Redshift, and prints its rows.

# A service file takes every setting that the connection section may have, and keeps the password
# off the command line.
CONNECT = START + INI + <<~'SH'
  export PGSERVICEFILE="$scratch/service" PGSERVICE=job
  { echo '[job]'; ini_section connection; } >"$PGSERVICEFILE"
  grep -q = "$PGSERVICEFILE" || fail "there is no [connection] in $inifile"
  ini_section s3credentials | query=$query LC_ALL=C awk '
    { sign = index($0, "="); values[substr($0, 1, sign - 1)] = substr($0, sign + 1) }
    END {
      values["%"] = "%"
      rest = ENVIRON["query"]
      while (match(rest, /%(%|[{][A-Za-z_][A-Za-z0-9_]*[}])/)) {
        key = RLENGTH == 2 ? "%" : substr(rest, RSTART + 2, RLENGTH - 3)
        if (!(key in values)) {
          print "there is no " key " in [s3credentials]" | "cat >&2"
          exit 1
        }
        printf "%s%s", substr(rest, 1, RSTART - 1), values[key]
        rest = substr(rest, RSTART + RLENGTH)
      }
      print rest
    }
  ' >"$scratch/query.sql"
SH

# The query goes to the server as one request. The space keeps `psql` from reading a backslash.
SEND = <<~'SH'
  psql "$@" --command=" $(cat "$scratch/query.sql")"
SH

# With keys in it, the query stays off the command line and out of error messages.
SEND_PRIVATELY = <<~'SH'
  psql "$@" --set=VERBOSITY=terse --single-transaction --file="$scratch/query.sql"
SH

job_type :redshift do
  attributes :name, :name_suffix, :inifile, :options, :query

  commands do
    cannot_run :inifile, 'this `redshift` job has no `inifile`' unless @inifile
    cannot_run :query, 'this `redshift` job has no `query`' unless @query
    cannot_run :options, '`options` must be a hash' unless @options.nil? || @options.is_a?(Hash)

    query = @query.to_s
    if query.match?(/secret_access_key\s*[=']\s*[^%\s']/i)
      cannot_run :query, 'a secret key in a query would end up in the plan',
                 'write `%{secret_access_key}`, and put the key in [s3credentials] of the `inifile`'
    end

    options = (@options || {}).transform_keys(&:to_s).compact
    unknown = options.keys - %w[with_header delimiter]
    ignore :options, NO_EFFECT[unknown], 'the options are with_header and delimiter' if unknown.any?

    sending = query.include?('%{') ? SEND_PRIVATELY : SEND
    shell CALLING['psql', program('psql')] + CONNECT + sending,
          %w[--no-psqlrc --no-password --quiet --no-align --set=ON_ERROR_STOP=1],
          options['with_header'] ? '--pset=footer=off' : '--tuples-only',
          "--field-separator=#{options.fetch('delimiter', "\t")}",
          inifile: @inifile, query: query
  end
end
