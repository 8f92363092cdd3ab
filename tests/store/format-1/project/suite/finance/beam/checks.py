def short(submission):
    assert len(submission.answer) < 40
