/** A refusal's `message` and `next_step`. */
export type Sentences = [message: string, nextStep: string];

export interface Notice {
  title: string;
  text: string;
  ok?: boolean;
  action?: { label: string; href: string };
}

export const notice = (title: string, text: string): Notice => ({ title, text });
