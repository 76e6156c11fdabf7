import type { Point } from "busbar";
import { type Why, Why_Cause as Cause } from "busbar/protocol";

import { formatPoint } from "../world/geometry";

const freshMs = 4000;
const questionsPerSurvey = 3;

/**
 * Finds the full contacts that starve machines. The flow through a contact is not in the mirror,
 * so it asks `why` about a few machines at a time.
 */
export class Bottlenecks {
  private findings = new Map<string, { at: Point; askedAt: number; contact?: Point }>();

  constructor(private readonly ask: (position: Point) => Promise<Why | undefined>) {}

  /** A conduit at each full contact. */
  contacts(): Iterable<Point> {
    const contacts = [...this.findings.values()].flatMap(({ contact }) => contact ?? []);
    return new Map(contacts.map((contact) => [formatPoint(contact), contact])).values();
  }

  /** Forgets all other machines, and asks about those of these that have waited longest. */
  async survey(starved: Point[]): Promise<void> {
    this.findings = new Map(
      starved.map((at) => {
        const key = formatPoint(at);
        return [key, this.findings.get(key) ?? { at, askedAt: -Infinity }];
      }),
    );
    const due = [...this.findings.values()]
      .filter(({ askedAt }) => performance.now() - askedAt > freshMs)
      .sort((a, b) => a.askedAt - b.askedAt)
      .slice(0, questionsPerSurvey);
    for (const finding of due) {
      finding.askedAt = performance.now();
      const why = await this.ask(finding.at);
      if (!why) continue;
      const { cause, position } = why;
      finding.contact = cause === Cause.CONTACT_FULL ? position : undefined;
    }
  }
}
