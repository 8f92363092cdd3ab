fault: The picture on slide 5 runs off the slide.
fails:
- fits
