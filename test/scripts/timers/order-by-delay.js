for (const delay of [300, 100, 200, 100, 0, 1]) setTimeout((label) => console.log(label), delay, `after ${delay}`);
