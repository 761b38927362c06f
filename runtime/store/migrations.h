// These steps of a migration are the same SQL for SQLite and MySQL.

#pragma once

// In format 1, each job had a tick position of its own, and the furthest one counted.
#define PWC_FILL_PROJECTS                                                              \
  "REPLACE INTO pwc_projects"                                                          \
  " SELECT plan, '', plan, '', '', 0, 0, coalesce(min(first_date), 0), NULL,"          \
  "  (SELECT tick_since FROM pwc_jobs AS furthest WHERE furthest.plan = pwc_jobs.plan" \
  "   ORDER BY tick_next DESC LIMIT 1),"                                               \
  "  NULL, max(tick_next), NULL"                                                       \
  " FROM pwc_jobs GROUP BY plan;"                                                      \
  "UPDATE pwc_jobs SET project = plan, is_ticked = coalesce("                          \
  " tick_next = (SELECT next_date FROM pwc_projects WHERE pwc_projects.plan = pwc_jobs.plan), 0)"
