# Uploads, downloads or deletes one object in Google Cloud Storage.

COPY = GOOGLE + <<~'SH'
  gcloud storage cp --quiet --project="$project" "$@"
SH

# An object that is gone already is no failure.
DELETE = GOOGLE + <<~'SH'
  status=0
  gcloud storage rm --quiet --project="$project" "$@" 2>"$scratch/messages" || status=$?
  cat "$scratch/messages" >&2
  grep -q -e 'matched no objects' -e 'No URLs matched' "$scratch/messages" || exit "$status"
SH

job_type :gcs do
  required :inifile, :project_id, :bucket, :command
  attributes :source_file, :dest_file
  required :name_suffix

  id { "gcs_#{@command}_#{@project_id}_#{@bucket}_#{@name_suffix}" }

  commands do
    if @name_suffix == _date_
      reject :name_suffix, 'the `name_suffix` of a `gcs` job cannot be the date alone',
             'the id has no name in it, so put one here: "events_#{_date_}"'
    end

    cannot_run :source_file, 'this `gcs` job has no `source_file`' unless @source_file

    { bucket: @bucket, source_file: @source_file, dest_file: @dest_file }.each do |name, value|
      next unless %w[* ? \[ #].any? { |sign| value.to_s.include?(sign) }

      cannot_run name, "`#{name}` has a `*`, `?`, `[` or `#`, which `gcloud` reads as a pattern",
                 'to work on several objects, call `gcloud storage` in an `sh` job'
    end

    copy, delete = [COPY, DELETE].map { |script| CALLING['gcloud', program('gcloud')] + script }
    object = ->(name) { "gs://#{@bucket}/#{name}" }
    settings = { inifile: @inifile, key_setting: 'gcs_keyfile', project: @project_id }

    case @command.to_s
    when 'create_file'
      shell copy, LOCAL_PATH[@source_file], object[@dest_file || @source_file], **settings
    when 'download'
      cannot_run :dest_file, 'this download has no `dest_file`' unless @dest_file
      shell copy, object[@source_file], LOCAL_PATH[@dest_file], **settings
    when 'delete'
      shell delete, object[@source_file], **settings
    else
      cannot_run :command, "`gcs` has no command `#{@command}`",
                 "use 'create_file', 'download' or 'delete'"
    end
  end
end
