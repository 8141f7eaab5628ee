import assert from "node:assert/strict";
import { test } from "node:test";
import { labelsFile, trackFile } from "../../static/lib/files.js";
import { isMedia, isReadByServer, trackPathFor } from "../../static/pages/studio/members.js";
import { blank, row } from "./support.js";

test("a track without landmarks or sides has five columns, and blanks stay empty", async () => {
  const file = trackFile("a.csv", [row(0, { x: 0.25, size: 0.1 }), blank(0.5)]);
  assert.equal(await file.text(), "t,x,y,size,hand\n0,0.25,0.5,0.1,0\n0.5,,,,0\n");
});

test("if any row has landmarks and a side, every line has their columns", async () => {
  const landmarks = Array.from({ length: 63 }, (_, n) => n);
  const text = await trackFile("a.csv", [row(0, { landmarks, side: "left" }), blank(1)]).text();
  const [header, seen, unseen] = text.split("\n").map((line) => line.split(","));
  const fields = Object.fromEntries(header.map((name, column) => [name, seen[column]]));
  assert.deepEqual([fields.x0, fields.y8, fields.z20, fields.side], ["0", "25", "62", "left"]);
  assert.deepEqual([header.length, seen.length, unseen.length], [69, 69, 69]);
});

test("labels are quoted, and a name that looks like a formula is made harmless", async () => {
  const file = labelsFile([
    ['say "hi", twice', 1, 2.5],
    ["=1+1", 3, 4.0004],
  ]);
  const text = Buffer.from(await file.arrayBuffer()).toString();
  assert.equal(text, `\ufeffgesture,start,end\n"say ""hi"", twice",1.000,2.500\n"'=1+1",3.000,4.000\n`);
});

test("videos and photographs are media, in any letter case and among the negative examples", () => {
  for (const path of ["mine/ok/one.MP4", "ok/one.jpeg", "ok/one.HEIC", "mine/.negatives/talk.mov"]) {
    assert.equal(isMedia({ path }), true, path);
  }
});

test("other files, and what systems leave in folders, are no media", () => {
  const paths = [
    "ok/notes.txt",
    "ok/one.mp4.csv",
    "ok/._one.jpg",
    ".git/a.png",
    "__MACOSX/ok/a.jpg",
    "ok/@eaDir/a.jpg",
  ];
  for (const path of paths) assert.equal(isMedia({ path }), false, path);
});

test("tables and an export's description go to the server as they are", () => {
  const paths = ["ok/1.csv", "ok/2.TSV", "vocabulary.json", "mine/vocabulary.json", "my-vocabulary.json", "ok/1.mp4"];
  const read = paths.filter((path) => isReadByServer({ path }));
  assert.deepEqual(read, ["ok/1.csv", "ok/2.TSV", "vocabulary.json", "mine/vocabulary.json"]);
});

test("a clip's track takes its place, without replacing another file", () => {
  assert.equal(trackPathFor("v1.0/one.mp4", []), "v1.0/one.csv");
  assert.equal(trackPathFor("ok/one.jpg", [{ path: "ok/one.csv" }]), "ok/one.jpg.csv");
});
