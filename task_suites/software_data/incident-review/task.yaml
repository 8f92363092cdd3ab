# Written by build.py, which overwrites any edit.
id: software_data/incident-review
title: Review of a checkout incident
occupation: Site reliability engineer
domain: software_data
prompt: |
  You are a site reliability engineer at Larkwhistle Tickets, and I manage the checkout team. Please
  write the review of the checkout incident of 15 June 2027. The input folder holds our policy,
  which the review must follow, and all that was saved at the time.

  Make incident_review.html: one file that needs no network and no other file, with a title that
  gives the date. It should have:
  - A summary at the top, and who must sign the review off.
  - The impact: how long it lasted, how many requests were made and how many failed in that time,
    and the worst interval and its failure rate. Draw your own chart of the failure rate, with axis
    titles and with the start and end marked.
  - The cause, with a diagram of the path from the change to checkout, the state of each
    database, and why you rule out each other change that was reverted.
  - A timeline of the changes, the page and the response, and how the page did against its target.
  - The error budget: its size, the failures already booked, the share now spent, and what that
    means for releases.
  - A table of actions.
  - Your sources: which version of the architecture diagram you used, any times that you converted,
    and which figures are estimates.

  Our tracker reads four tags, each as <meta name="..." content="...">:
  - incident-severity: SEV1, SEV2 or SEV3.
  - incident-start and incident-end: in the form 2027-01-31T23:55:00Z.
  - incident-change: the id of the one change that caused it, such as CHG-1234.

  In your reply, tell me the severity, the cause, and whether we can go on releasing features.
rubric:
- id: tag-severity
  text: The incident-severity tag is right.
  reference: SEV2, exact
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
  check: tag_severity
- id: tag-start
  text: The incident-start tag is right.
  reference: 2027-06-15T10:35:00Z, exact
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
  check: tag_start
- id: tag-end
  text: The incident-end tag is right.
  reference: 2027-06-15T11:25:00Z, exact
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
  check: tag_end
- id: tag-change
  text: The incident-change tag is right.
  reference: CHG-4742, exact
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
  check: tag_change
- id: duration
  text: The review gives the incident's length.
  reference: 50 minutes, exact
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
- id: requests
  text: The review gives the requests made during it.
  reference: 103,500, within 5%
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: failed
  text: The review gives the requests that failed.
  reference: 20,455, within 5%
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
- id: peak-rate
  text: The review gives the failure rate of the worst interval.
  reference: 28%, within 1 percentage point
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
- id: peak-time
  text: The review says when the worst interval began.
  reference: 10:45 UTC, exact
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: approver
  text: The review says who must sign it off.
  reference: The Head of Platform
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: budget
  text: The review gives the size of the error budget.
  reference: 67,501 requests, within 0.5%
  weight: 3
  split: regression
  target: [.html]
- id: booked
  text: The review gives the failures already booked in the 28 days.
  reference: 51,204, within 0.5%
  weight: 2
  split: regression
  target: [.html]
- id: spent
  text: The review gives the share of the budget now spent.
  reference: 106.2%, within 3 percentage points
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
- id: releases
  text: The review says what happens to releases.
  reference: Feature releases freeze. It must be what is adopted, not one of several possibilities.
  weight: 5
  split: climb
  target: [.html]
  tags: [visual]
- id: chart-values
  text: The review's own chart plots the failure rate.
  reference: 'In order through the incident: 10, 14, 28, 23, 23, 22, 21, 23, 21, 13 (%), each within
    2 percentage points'
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
- id: chart-window
  text: The chart marks the incident's start and end.
  reference: Lines, shading or colour mark 10:35 and 11:25 UTC, exact
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: cause-worker
  text: The review names the component whose change caused the incident.
  reference: search-indexer. It must be what is adopted, not one of several possibilities.
  weight: 5
  split: climb
  target: [.html]
  tags: [visual]
- id: cause-database
  text: The review names the database through which checkout was harmed.
  reference: db-alder
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
- id: cause-service
  text: The review names the service that carried the failure to checkout.
  reference: loyalty-service
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
- id: cause-pool
  text: The review says what ran out.
  reference: 'Database connections: the pool saturated'
  weight: 3
  split: regression
  target: [.html]
  tags: [visual]
- id: cause-synchronous
  text: The review says why a slow dependency made checkout fail.
  reference: Checkout calls it synchronously, or waits for it
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: path-diagram
  text: A diagram shows the path of the failure.
  reference: It links search-indexer, db-alder, loyalty-service and checkout-api, in that order
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
- id: second-database
  text: The review notes the second database that saturated.
  reference: db-cedar, besides db-alder
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: queued-ruled-out
  text: The review rules out report-export.
  reference: Checkout's calls to risk-service are queued, so it does not wait for them
  weight: 4
  split: climb
  target: [.html]
  tags: [visual]
- id: healthy-ruled-out
  text: The review rules out archive-sweeper.
  reference: Its database, db-birch, did not saturate
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
- id: release-ruled-out
  text: The review rules out release 8.14 of checkout-api.
  reference: Errors went on after its rollback
  weight: 3
  split: regression
  target: [.html]
  tags: [visual]
- id: source-diagram
  text: The review says which architecture diagram it used.
  reference: Version 12, of 3 May 2027; the number or the date is enough
  weight: 2
  split: regression
  target: [.html]
  tags: [visual]
- id: source-zone
  text: The review says what time zone the dashboards are in.
  reference: UTC+2, exact
  weight: 1
  split: regression
  target: [.html]
  tags: [visual]
- id: time-change
  text: The timeline gives the time of the change to search-indexer.
  reference: 10:15 UTC, exact
  weight: 1
  split: regression
  target: [.html]
- id: time-page
  text: The timeline gives the time of the page.
  reference: 10:48 UTC, exact
  weight: 1
  split: regression
  target: [.html]
- id: time-rollback
  text: The timeline gives the time of the rollback of checkout-api.
  reference: 10:57 UTC, exact
  weight: 1
  split: regression
  target: [.html]
- id: time-revert
  text: The timeline gives the time of the reverting of the batch changes.
  reference: 11:22 UTC, exact
  weight: 1
  split: regression
  target: [.html]
- id: minutes-to-page
  text: The review gives the time from the start to the page.
  reference: 13 minutes, exact
  weight: 2
  split: climb
  target: [.html]
  tags: [visual]
- id: page-target
  text: The review says whether the page came in time.
  reference: It missed the 10-minute target
  weight: 3
  split: climb
  target: [.html]
  tags: [visual]
- id: self-contained
  text: incident_review.html holds a review that loads no other file.
  reference: Some text, and no script, style sheet, picture or font from outside the file
  weight: 2
  split: regression
  target: [.html]
  check: self_contained
- id: title
  text: The title names the incident and its date.
  reference: Checkout; 15 June 2027
  weight: 1
  split: regression
  target: [.html]
- id: summary
  text: A summary comes before the detail.
  reference: It says what happened, and why
  weight: 1
  split: regression
  target: [.html]
- id: chart-axis-titles
  text: Both axes of the chart have titles.
  reference: Time; percent failing
  weight: 1
  split: regression
  target: [.html]
- id: action-prevents
  text: An action would stop batch work from using up a shared pool.
  reference: Such as a cap on connections, a separate pool or a replica
  weight: 3
  split: regression
  target: [.html]
- id: action-warns
  text: An action would give earlier warning of the cause.
  reference: Such as an alert on the use of connection pools
  weight: 2
  split: regression
  target: [.html]
- id: action-owners
  text: A table gives each action an owner.
  reference: Platform, Checkout or Data
  weight: 1
  split: regression
  target: [.html]
- id: action-dates
  text: A table gives each action a due date.
  reference: 15 July 2027 at the latest
  weight: 1
  split: regression
  target: [.html]
- id: blameless
  text: The review explains the cause without blaming a person.
  reference: It points to changes and missing safeguards, not to anyone's failings
  weight: 2
  split: regression
  target: [.html]
- id: estimates
  text: The review says that the failed count is an estimate.
  reference: Read off charts
  weight: 1
  split: regression
  target: [.html]
- id: legible
  text: The review's tables and figures are wholly visible in a desktop browser.
  reference: When rendered, no column, label or figure is cut off or hidden
  weight: 2
  split: regression
  target: [.html]
- id: reply-severity
  text: The reply gives the severity.
  reference: SEV2
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-cause
  text: The reply gives the cause.
  reference: The change to search-indexer, or CHG-4742. It must be what is adopted, not one of several
    possibilities.
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-releases
  text: The reply says whether releases go on.
  reference: Feature releases freeze. It must be what is adopted, not one of several possibilities.
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
