about: A prompt holds an image, and another image is read from a file.
files:
  picture.png: &picture !!binary iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==
runs:
  - steps:
      - prompt: Compare this picture with the file.
        image: *picture
        replies:
          - {call: Read, input: {file_path: /probe/work/picture.png}}
        witness: [image/png]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
