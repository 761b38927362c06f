# Uploads one local file to Amazon S3.

# What `cmd_opts` may hold, by the names in Amazon's Ruby library.
FLAGS = {
  'acl' => '--acl',
  'cache_control' => '--cache-control',
  'content_disposition' => '--content-disposition',
  'content_encoding' => '--content-encoding',
  'content_language' => '--content-language',
  'content_type' => '--content-type',
  'expires' => '--expires',
  'metadata' => '--metadata',
  'request_payer' => '--request-payer',
  'server_side_encryption' => '--sse',
  'ssekms_key_id' => '--sse-kms-key-id',
  'storage_class' => '--storage-class',
  'website_redirect_location' => '--website-redirect',
}

SIGN_IN = INI + <<~'SH'
  setting() { value=$(ini s3 "$1"); printf '%s' "${value:-$(ini common "$1")}"; }
  AWS_ACCESS_KEY_ID=$(setting access_key_id)
  AWS_SECRET_ACCESS_KEY=$(setting secret_access_key)
  [ -n "$AWS_ACCESS_KEY_ID" ] || fail "there is no access_key_id in $inifile"
  [ -n "$AWS_SECRET_ACCESS_KEY" ] || fail "there is no secret_access_key in $inifile"
  export AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY
  unset AWS_SESSION_TOKEN AWS_SECURITY_TOKEN
  region=${region:-$(setting region)}
SH

# The client takes the threshold and the threads only from its configuration, so it gets a copy.
UPLOAD = <<~'SH'
  [ -f "$source" ] || fail "there is no file $source"
  [ -s "$source" ] || fail "the file $source is empty"
  if [ -n "$threshold$threads" ]; then
    config=${AWS_CONFIG_FILE:-${HOME:-}/.aws/config}
    export AWS_CONFIG_FILE="$scratch/config"
    [ ! -f "$config" ] || cat <"$config" >"$AWS_CONFIG_FILE"
    [ -z "$threshold" ] || aws configure set s3.multipart_threshold "$threshold"
    [ -z "$threads" ] || aws configure set s3.max_concurrent_requests "$threads"
  fi
  aws s3 cp "$source" "$target" ${region:+"--region=$region"} "$@"
SH

job_type :s3 do
  attributes :name, :name_suffix, :inifile, :command, :src, :dest, :options

  id { "s3_#{@command}_#{@name}_#{@name_suffix || _date_}" }

  commands do
    cannot_run :command, "an `s3` job needs `command 'copy'`" unless @command.to_s == 'copy'
    cannot_run :src, 'this `s3` job has no `src`' unless @src
    cannot_run :options, '`options` must be a hash' unless @options.nil? || @options.is_a?(Hash)

    if @src.to_s.include?('://')
      cannot_run :src, '`src` must be the path of a local file',
                 'for any other copy, call `aws s3 cp` in an `sh` job'
    end

    scheme, _, target = @dest.to_s.partition('://')
    unless %w[s3 s3n s3a].include?(scheme) && target.include?('/')
      cannot_run :dest, '`dest` must be like `s3://bucket/key`'
    end

    options = (@options || {}).transform_keys(&:to_s).compact
    if options.key?('secret_access_key') && !@inifile
      cannot_run :options, 'a `secret_access_key` in a source file would end up in the plan',
                 'move the keys to an `inifile`, or leave them to the settings of `aws`'
    end

    unknown = options.keys - %w[region cmd_opts]
    if unknown.any?
      ignore :options, NO_EFFECT[unknown],
             'the options are region and cmd_opts; keys belong in the `inifile`'
    end

    upload = options.fetch('cmd_opts', {})
    cannot_run :options, '`cmd_opts` must be a hash' unless upload.is_a?(Hash)
    upload = upload.transform_keys(&:to_s).compact

    threshold, threads = %w[multipart_threshold thread_count].map do |name|
      value = upload.delete(name)
      next value if value.nil? || (value.is_a?(Integer) && value.positive?)

      cannot_run :options, "`#{name}` must be a whole number above zero"
    end

    flags = upload.map do |name, value|
      unless FLAGS.key?(name)
        cannot_run :options, "`aws s3 cp` is not known to do `#{name}`",
                   "`cmd_opts` takes multipart_threshold, thread_count, #{FLAGS.keys.join(', ')}"
      end
      "#{FLAGS[name]}=#{value.is_a?(Hash) ? value.transform_values(&:to_s).to_json : value}"
    end

    shell [CALLING['aws', program('aws')], START, (SIGN_IN if @inifile), UPLOAD].join,
          '--only-show-errors', '--no-guess-mime-type', flags,
          inifile: @inifile, source: LOCAL_PATH[@src], target: "s3://#{target}",
          region: options['region'], threshold: threshold, threads: threads
  end
end
