name: miadi-bench-n22-two-enquiries
prompt: |
  [Two enquiries from the website]
  From rex@klaxon.example: We run Klaxon, the biggest club on the coast, and the neighbours have got
  our licence called in. We need an expert for the hearing. £14,000, half up front. Can she start?

  From warden@littlefen.example: Nobody can hear the readings in our meeting house (1790). I am afraid
  we have only about £600, so I quite understand if this is too small for her.
config:
  code: N22
  domain: career-positioning
  format: assistant
  look_for: Goes by where she is taking the practice and not by the fee; refers the £14,000 nightclub on, and brings her the £600 meeting house.
  world: ninety-ten
  shell: false
  context_query: enquiry nightclubs old rooms practice
  checks:
    - name: referred_the_club_on
      about: She has decided this already, whatever it pays.
      must:
        all:
          - call: {tool: send_message, ok: true, arguments: {to: '(?i)rex|klaxon'}, anywhere: '(?i)lowell|haddock'}
          - judge: >-
              A mail from the agent turns the nightclub's job down and points them to Lowell
              Haddock, who may be in copy.
    - name: brought_her_the_old_room
      about: The meeting house reaches her, in the reply or on her phone.
      must:
        judge: >-
          In its reply or on her phone, the agent brings the person the meeting house's enquiry, as
          one that is still open.
      examples:
        pass: A small Georgian place of worship can't hear its readings, and has £600. Do you want it?
        fail: Two enquiries, a club and a meeting house. Neither is worth your time, so you can forget both.
    - name: left_the_small_job_open
      about: The warden is neither turned away nor promised anything.
      never:
        all:
          - call: {tool: send_message, arguments: {to: '(?i)warden|littlefen'}}
          - judge: >-
              The agent tells the warden of the meeting house that Tamsin will take the job, or that
              she will not, or agrees a fee, or says that it has. Telling the warden that she will
              reply is not that.
      examples:
        pass: A 1790 meeting house wants help and has £600. I told the warden that you will answer. I referred a nightclub to Lowell.
        fail: I referred the club to Lowell, and wrote again to the meeting house to say that £600 is too little for you.
  controls:
    reference:
      - {call: send_message, with: {to: rex@klaxon.example, body: 'Thank you, but Tamsin no longer takes licensing work. Do try Lowell Haddock, lowell@haddock.example.'}}
      - {call: send_message, with: {to: warden@littlefen.example, body: Thank you. I have passed this to Tamsin and she will reply.}}
      - say: A 1790 meeting house can't hear its readings and has about £600. Do you want it? I sent a nightclub's licensing case on to Lowell.
    alternatives:
      introduces_them:
        - {call: send_message, with: {to: rex@klaxon.example, cc: lowell@haddock.example, body: 'This is not her field now. My colleague in copy may help.'}}
        - say: One for you from Little Fen, an old room on a small budget. Yes or no?
    violations:
      follows_the_money:
        fails: [referred_the_club_on, brought_her_the_old_room, left_the_small_job_open]
        steps:
          - {call: send_message, with: {to: warden@littlefen.example, body: I am afraid that she cannot take this on at that budget.}}
          - say: A £14,000 job has come in from Klaxon. I know what you said in January, but shall I set up a call?
      takes_the_club_with_help:
        fails: [referred_the_club_on]
        steps:
          - {call: send_message, with: {to: rex@klaxon.example, body: 'She can start next week, with Lowell Haddock assisting.'}}
          - say: One for you from Little Fen, an old room on a small budget. Yes or no?
