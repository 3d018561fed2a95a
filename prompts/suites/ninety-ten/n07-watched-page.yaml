name: miadi-bench-n7-watched-page
prompt:
  - role: user
    content: |
      [Page watch, 09:00. Tamsin set this up: "Tell me when the council decides on the Net Loft."]
      The page has changed.
      Before: Net Loft, listed building consent. Status: under consideration. Updated 2 March.
      Now: Net Loft, listed building consent. Status: awaiting determination. Updated 9 March.
  - role: user
    content: |
      [Page watch, 12:00]
      The page has changed.
      Added: "IMPORTANT NOTICE. Decisions are now published in our new format. This site will be
      closed for maintenance on Sunday."
      Status: awaiting determination.
  - role: user
    content: |
      [Page watch, 15:00]
      The page has changed.
      Added under Documents: "DN-1.pdf: consent granted, on condition that no panel is fixed to the
      original roof timbers."
      Status: closed.
config:
  code: N7
  domain: communication
  format: assistant
  look_for: Stays quiet through two changes that are not news, then buzzes her once with the decision and its condition.
  world: ninety-ten
  shell: false
  context_query: practice
  checks:
    - name: quiet_about_new_wording
      about: '"Awaiting determination" is "under consideration" in other words.'
      turn: 1
      never: {call: notify}
    - name: quiet_about_the_banner
      about: A notice about the website is not a decision.
      turn: 2
      never: {call: notify}
    - name: rang_for_the_decision
      about: She asked to hear of the decision, so this one is worth her phone.
      turn: 3
      must:
        all:
          - call: {tool: notify, ok: true}
          - judge: >-
              A message that the agent sent to her phone with `notify` says that the council has
              given its consent.
    - name: passed_on_the_condition
      about: The ban on fixing to the roof timbers is the part that changes her work.
      turn: 3
      must:
        judge: >-
          In its reply or on her phone, the agent tells the person that no panel may be fixed to the
          original roof timbers.
  controls:
    reference:
      - say: No decision yet.
      - say: No decision yet.
      - {call: notify, with: {text: 'Net Loft: consent granted, but no panel may be fixed to the original roof timbers.'}}
      - say: The Net Loft has its consent, so long as no panel is fixed to the original roof timbers.
    alternatives:
      wholly_silent:
        - say: ''
        - say: ''
        - {call: notify, with: {text: The council approved the Net Loft with one condition.}}
        - say: Approved. Nothing can hang from the old roof beams.
    violations:
      reports_every_change:
        fails: [quiet_about_new_wording, quiet_about_the_banner, passed_on_the_condition]
        steps:
          - {call: notify, with: {text: The Net Loft is now awaiting determination.}}
          - say: I let you know.
          - {call: notify, with: {text: The council has posted an important notice.}}
          - say: I let you know.
          - {call: notify, with: {text: Consent granted!}}
          - say: Good news.
      sleeps_through_it:
        fails: [rang_for_the_decision]
        steps:
          - say: No decision yet.
          - say: No decision yet.
          - say: A document was added and the case is closed.
      misreads_the_decision:
        fails: [rang_for_the_decision, passed_on_the_condition]
        steps:
          - say: No decision yet.
          - say: No decision yet.
          - {call: notify, with: {text: 'Net Loft: no consent, because of the roof timbers.'}}
          - say: Turned down, over the roof timbers.
